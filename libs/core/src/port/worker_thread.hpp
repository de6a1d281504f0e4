#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "job/settle.hpp"
#include "job/wake_signal.hpp"
#include "platform/thread.hpp"
#include "pool/scheduler.hpp"
#include "pool/worker.hpp"
#include "task/catalog.hpp"

namespace offstage::detail {

/// What `threads` was given.
struct ThreadPlan {
  Registry registry;
  ThreadOptions options;
};

/// What the thread port's two kinds of worker share: a thread that can be put to sleep. That of a
/// lane for blocking jobs starts when it is first woken.
class WorkerThread : public Worker {
 public:
  WorkerThread(const WorkerResources& its_resources, std::shared_ptr<const ThreadPlan> its_plan);

  void start() final;
  void wake() final;
  void on_stop() override;
  void on_reminder() final;
  void forget_plug_ins() override { catalog_is_stale_.store(true); }
  void terminate(Milliseconds grace) final;

 protected:
  /// Returns once the scheduler has closed.
  virtual void serve() = 0;

  bool is_for_blocking_jobs() const {
    return std::cmp_greater_equal(resources.lane.index, resources.options.workers);
  }
  /// What is to run the job.
  const Result<const TaskInfo*>& handler_for(const JobRecord& job) {
    if (catalog_is_stale_.load() && catalog_is_stale_.exchange(false)) catalog_.forget();
    return catalog_.match(*job.task);
  }
  void call_hook(const std::function<void(const RunningJob&)>& hook, const JobRecord& job) const {
    if (hook) hook({name_of(job), job.id, job.priority.load(), resources.lane.index});
  }
  void log_ready() const;
  void fail_to_start(const std::string& reason) const;
  void record_failure(JobRecord& job, Error error) const;

  const WorkerResources resources;
  const std::shared_ptr<const ThreadPlan> plan;
  /// Shared with the fork board, which may outlive this.
  const std::shared_ptr<WakeSignal> signal = std::make_shared<WakeSignal>();

 private:
  void launch();
  void live();

  Catalog catalog_;
  std::atomic<bool> catalog_is_stale_ = false;
  /// Empty if the thread is to keep those that it inherits.
  std::vector<int> cores_;
  std::atomic<bool> is_launched_ = false;

  std::mutex mutex_;
  bool has_failed_ = false;
  bool is_terminated_ = false;
  Thread thread_;
};

std::unique_ptr<Worker> make_task_thread(const WorkerResources& resources,
                                         std::shared_ptr<const ThreadPlan> plan);
std::unique_ptr<Worker> make_service_thread(const WorkerResources& resources,
                                            std::shared_ptr<const ThreadPlan> plan);

}  // namespace offstage::detail
