#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "job/latest.hpp"
#include "offstage/clock.hpp"
#include "offstage/detail/wire/codec.hpp"
#include "offstage/job.hpp"

namespace offstage::detail {

class Join;
class Keys;
class Relay;

/// News of a job that its worker still holds. It always reaches the inbox before the job does.
struct Notice : QueueItem {
  JobRecord& job;
};

/// A job's time limits, as moments on its pool's clock. They are under the lock of TimeLimits.
struct JobTimer {
  using Schedule = std::map<std::pair<double, JobId>, JobRecord*>;

  double deadline_at = forever.count();
  double run_limit_ms = forever.count();
  /// When the run limit passes. That stands still while the job gives way.
  double run_ends_at = forever.count();
  /// When its worker may be killed, since the job has been told to stop.
  double kill_at = forever.count();
  /// Its place in the schedule. While it has none its entry is kept here, so nothing allocates.
  double due_at = forever.count();
  Schedule::node_type entry;
};

/// The parts of a job that most jobs never need, made when one does.
struct JobExtras {
  explicit JobExtras(JobRecord& job) : progress_notice{{}, job}, overdue_notice{{}, job} {}

  // Written by whoever holds the job.
  std::optional<Error> error;
  Latest<Progress> progress;
  /// The request, if it was encoded for a worker that then died or handed it back.
  std::optional<Payload> encoded;
  int retries = 0;
  /// It may have destroyed its worker's replies, so no other job is to share a worker with it.
  bool is_suspect = false;
  /// When it last gave way to another job, and for how long it has in all.
  double paused_at = JobRecord::never;
  double paused_ms = 0;

  Notice progress_notice;
  Notice overdue_notice;

  /// Set once `timer` has its entry.
  std::atomic<bool> is_timed = false;
  JobTimer timer;
  /// It has ignored `stop` for the whole of its grace.
  std::atomic<bool> overstayed = false;

  /// What builds this job's request.
  std::shared_ptr<Join> join;
  /// What this job's value is an input of. Other threads may read these once `feeds` is set.
  std::shared_ptr<Join> fed_join;
  std::size_t fed_index = 0;
  std::atomic<bool> feeds = false;
  std::atomic<bool> has_fed = false;

  // For the owning thread.
  std::function<void(Progress)> on_progress;
  /// `on_progress` is the library's own.
  bool progress_is_relayed = false;
  /// Of an open job that is made of jobs: its logic, and its parts.
  std::shared_ptr<Relay> relay;
  std::vector<JobHandle> children;
  Keys* keys = nullptr;
  std::string_view key;
};

/// Any thread that may touch the job may call these.
JobExtras& extras_of(JobRecord& job);
inline JobExtras* extras_if_any(const JobRecord& job) { return job.extras.load(); }

inline double paused_ms(const JobRecord& job) {
  const JobExtras* const extras = extras_if_any(job);
  return extras != nullptr ? extras->paused_ms : 0;
}

}  // namespace offstage::detail
