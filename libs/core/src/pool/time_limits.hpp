#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "environment.hpp"
#include "job/job_extras.hpp"
#include "offstage/options.hpp"
#include "platform/brief_lock.hpp"
#include "pool/alarm.hpp"
#include "pool/lane.hpp"

namespace offstage::detail {

class InboxCore;
class Scheduler;

/// A pool's clockwork: deadlines, run limits, grace periods and workers' reminders. Any thread may
/// call it unless noted. A job with no limit costs it nothing.
class TimeLimits {
 public:
  /// How long a job that has been told to stop may keep its worker.
  struct GracePeriod {
    double after_cancel_ms = forever.count();
    double after_limit_ms = forever.count();
  };

  /// Without an alarm, limits are checked by `pump` alone.
  TimeLimits(Scheduler& scheduler, InboxCore& inbox, const Environment& environment,
             GracePeriod grace, std::size_t lanes, bool has_alarm);

  /// Before the job is submitted, when it has its id and `queued_at`.
  void watch(JobRecord& job, const JobOptions& options);
  // For whoever holds the job.
  void on_begin(JobRecord& job, double now);
  void on_pause(JobRecord& job);
  /// Once this returns, no limit touches the job. Call it before the job goes to the inbox.
  void forget(JobRecord& job) {
    if (is_timed(job)) unschedule(job);
  }
  /// For the owner, which has cancelled a running job. It must `forget` that when it returns.
  void on_cancel(JobRecord& job);

  /// Has `Worker::on_reminder` called at that time, instead of any set before.
  void remind(const Lane& lane, double at);

  /// Applies the limits that have passed, so that no late job starts or succeeds.
  void expire(double now) {
    if (now >= next_due_.load(std::memory_order_relaxed)) expire_due(now);
  }

  // For the owner.

  /// Does what is due, for a pump. True if it did anything.
  bool take_turn();
  /// When the next turn is needed, unless the alarm sees to that.
  double turn_at() const;
  /// Waits for the alarm to stop.
  void stop();

 private:
  static bool is_timed(const JobRecord& job) {
    const JobExtras* const extras = extras_if_any(job);
    return extras != nullptr && extras->is_timed.load();
  }
  static void make_timer(JobRecord& job);
  class Change;
  void schedule(JobRecord& job) OFFSTAGE_REQUIRES(lock_);
  void unschedule(JobRecord& job);
  void expire_due(double now);
  struct Aftermath;
  Aftermath on_due(JobRecord& job, double now) OFFSTAGE_REQUIRES(lock_);
  void check(double now);
  Milliseconds on_alarm();

  Scheduler& scheduler_;
  InboxCore& inbox_;
  const Environment& environment_;
  const GracePeriod grace_;
  const std::unique_ptr<Alarm> alarm_;
  std::atomic<double> next_due_ = forever.count();
  /// Where replies come by the owner's event loop, one may be waiting there. So a running job is
  /// found late only for a moment before the last alarm but one.
  double heard_until_ = forever.count();
  double last_alarm_at_ = -forever.count();

  alignas(slot_alignment) BriefLock lock_;
  JobTimer::Schedule schedule_ OFFSTAGE_GUARDED_BY(lock_);
  std::vector<double> reminders_ OFFSTAGE_GUARDED_BY(lock_);
};

}  // namespace offstage::detail
