#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <system_error>
#include <thread>
#include <utility>

#include "job/settle.hpp"
#include "job/wake_signal.hpp"
#include "platform/thread_setup.hpp"
#include "pool/scheduler.hpp"
#include "pool/worker.hpp"
#include "task/catalog.hpp"

namespace offstage::detail {

/// What the thread port's two kinds of worker share: a thread that can be put to sleep.
class WorkerThread : public Worker {
 public:
  WorkerThread(const WorkerSeat& its_seat, Registry registry)
      : seat(its_seat), catalog(std::move(registry)) {}

  void start() final {
    try {
      thread_ = std::thread([this, is_retry = is_retry_] {
        if (is_retry) seat.scheduler.take_back(seat.lane);
        become_worker_thread("offstage-" + std::to_string(seat.lane.index));
        serve();
      });
    } catch (const std::system_error& error) {
      if (!std::exchange(is_retry_, true)) fail_to_start(error.what());
      if (error.code() != std::errc::resource_unavailable_try_again) return;
      is_due_a_retry_.store(true);
      seat.scheduler.remind(seat.lane, seat.environment.now() + shortage_retry_ms);
    }
  }

  void on_reminder() final {
    if (is_due_a_retry_.exchange(false)) start();
  }

  void wake() final { signal->wake(); }

  void terminate(Milliseconds /*grace*/) final {
    if (thread_.joinable()) thread_.join();
  }

 protected:
  /// Returns once the scheduler has closed.
  virtual void serve() = 0;

  JobRecord* take(Scheduler::Otherwise otherwise) {
    return seat.scheduler.take(seat.lane, seat.environment.now(), otherwise);
  }

  void log_ready() const {
    seat.environment.info(describe_ready(seat.lane.index, catalog.names()));
  }

  void fail_to_start(const std::string& reason) const {
    seat.environment.warn("a worker thread did not start: " + reason);
    seat.scheduler.give_up(seat.lane, "no worker could start: " + reason);
  }

  void record_failure(JobRecord& job, Error error) const {
    if (error.code != ErrorCode::canceled && !is_told_to_stop(job)) {
      seat.environment.warn(describe_failure(job.task->name, error));
    }
    set_error(job, std::move(error));
  }

  const WorkerSeat seat;
  Catalog catalog;
  /// Shared with the fork board, which may outlive this.
  const std::shared_ptr<WakeSignal> signal = std::make_shared<WakeSignal>();

 private:
  bool is_retry_ = false;
  std::atomic<bool> is_due_a_retry_ = false;
  std::thread thread_;
};

}  // namespace offstage::detail
