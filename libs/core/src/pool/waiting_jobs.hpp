#pragma once

#include <atomic>
#include <map>
#include <memory>

#include "environment.hpp"
#include "job/job_extras.hpp"

namespace offstage::detail {

class Scheduler;

/// A pool's jobs that wait outside the queue for other jobs' values: see `after`. The worker that
/// finishes the last input queues the job, whichever pool it works for.
class WaitingJobs {
 public:
  WaitingJobs(Scheduler& scheduler, const Environment& environment)
      : scheduler_(scheduler), environment_(environment) {}

  // For the owner.

  void add(JobRecord& job, const std::shared_ptr<Join>& join);
  /// Has the input feed `join` as soon as it succeeds.
  static void connect(JobRecord& input, const std::shared_ptr<Join>& join, std::size_t index);
  void on_return(const JobRecord& job) {
    if (!jobs_.empty()) jobs_.erase(job.id);
  }
  /// Once the scheduler has closed. Blocks until all are in the inbox.
  void close();

  // For any thread.

  /// Of a job that has been marked as finished.
  static bool is_input(const JobRecord& job) {
    const JobExtras* const extras = extras_if_any(job);
    return extras != nullptr && extras->feeds.load();
  }
  /// For whoever holds a finished input. It does nothing if that failed, or has fed already. The
  /// last input builds the request, which is user code, and queues the job.
  static void feed(JobRecord& input);
  /// True if the job was waiting, and the caller now holds it.
  static bool withdraw(JobRecord& job);

 private:
  Scheduler& scheduler_;
  const Environment& environment_;
  std::map<JobId, JobRecord*> jobs_;
  /// Jobs that still wait, or that some thread is still queueing.
  std::atomic<std::size_t> unreleased_ = 0;
};

}  // namespace offstage::detail
