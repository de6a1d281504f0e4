#include <atomic>
#include <chrono>
#include <string>
#include <system_error>
#include <thread>

#include "job/doorbell.hpp"
#include "job/settle.hpp"
#include "offstage/workers.hpp"
#include "platform/worker_thread.hpp"
#include "pool/scheduler.hpp"
#include "pool/worker.hpp"
#include "task/catalog.hpp"

namespace offstage {
namespace detail {
namespace {

/// About what sleeping and being woken costs. A worker looks for this long before it sleeps.
constexpr std::chrono::microseconds search_time{50};

class ThreadContext final : public Context {
 public:
  explicit ThreadContext(Scratch& scratch) : Context(scratch) {}

  bool canceled() override { return job->stop.load(std::memory_order_relaxed) != Verdict::none; }
  void progress(std::uint64_t done, std::uint64_t total) override {
    report_progress(*job, {done, total});
  }

  JobRecord* job = nullptr;
};

/// Runs each job where it lies: the request is moved out of its record and the response into it.
class ThreadWorker final : public Worker {
 public:
  ThreadWorker(const WorkerSeat& seat, Registry registry)
      : seat_(seat), catalog_(std::move(registry)) {}

  void start() override {
    try {
      thread_ = std::thread([this] { serve(); });
    } catch (const std::system_error& error) {
      const std::string reason = std::string("a worker thread could not start: ") + error.what();
      seat_.environment.warn(reason);
      seat_.scheduler.give_up(seat_.lane, reason);
    }
  }

  void wake() override {
    woken_.store(true);
    doorbell_.ring();
  }

  void terminate(Milliseconds /*grace*/) override {
    if (thread_.joinable()) thread_.join();
  }

 private:
  void serve() {
    become_worker_thread("offstage-" + std::to_string(seat_.lane.index));
    seat_.environment.info(describe_ready(seat_.lane.index, catalog_.names()));
    Scratch scratch;
    ThreadContext context(scratch);
    while ((context.job = find_job()) != nullptr) {
      while (context.job != nullptr) {
        run(context);
        context.job =
            seat_.scheduler.finish_and_take(seat_.lane, *context.job, seat_.environment.now());
      }
    }
  }

  void run(ThreadContext& context) {
    JobRecord& job = *context.job;
    Run run(job.slot(), context);
    if (auto served = catalog_.check(*job.task); served) {
      while (!run.advance()) {
      }
    } else {
      run.error = std::move(served.error());
    }
    if (!run.error) return;
    if (!context.canceled()) seat_.environment.warn(describe_failure(job.task->name, *run.error));
    set_error(job, std::move(*run.error));
  }

  JobRecord* take(Scheduler::Otherwise otherwise) {
    return seat_.scheduler.take(seat_.lane, seat_.environment.now(), otherwise);
  }

  JobRecord* search() {
    constexpr unsigned looks_per_clock_reading = 32;
    const auto give_up_at = std::chrono::steady_clock::now() + search_time;
    do {
      for (unsigned look = 0; look < looks_per_clock_reading; ++look, relax()) {
        if (seat_.scheduler.queued() == 0) continue;
        if (JobRecord* job = take(Scheduler::Otherwise::search)) return job;
      }
    } while (std::chrono::steady_clock::now() < give_up_at);
    return nullptr;
  }

  /// Null once the scheduler has closed.
  JobRecord* find_job() {
    while (!seat_.scheduler.closed()) {
      if (JobRecord* job = search()) return job;
      if (JobRecord* job = take(Scheduler::Otherwise::sleep)) return job;
      doorbell_.wait([this] { return woken_.exchange(false); });
    }
    return nullptr;
  }

  const WorkerSeat seat_;
  Catalog catalog_;
  std::atomic<bool> woken_ = false;
  Doorbell doorbell_;
  std::thread thread_;
};

class Threads final : public WorkerFactory {
 public:
  explicit Threads(Registry registry) : registry_(std::move(registry)) {}
  std::unique_ptr<Worker> make(const WorkerSeat& seat) const override {
    return std::make_unique<ThreadWorker>(seat, registry_);
  }

 private:
  Registry registry_;
};

}  // namespace
}  // namespace detail

Workers threads(Registry registry) {
  return std::make_shared<detail::Threads>(std::move(registry));
}

}  // namespace offstage
