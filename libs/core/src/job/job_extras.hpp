#pragma once

#include <functional>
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
struct Notice : Parcel {
  Notice(Kind notice_kind, JobRecord& about) : Parcel(notice_kind), job(about) {}
  JobRecord& job;
};

/// The parts of a job that most jobs never need, made when one does.
struct JobExtras {
  explicit JobExtras(JobRecord& job)
      : progress_notice(Parcel::Kind::progress, job), overdue_notice(Parcel::Kind::overdue, job) {}

  // Written by whoever holds the job.
  std::optional<Error> error;
  Latest<Progress> progress;
  /// The request, if it was encoded for a worker that then died.
  std::optional<Payload> encoded;
  int retries = 0;
  /// Its value has gone to the job that waits for it.
  bool has_fed = false;

  Notice progress_notice;
  Notice overdue_notice;

  // Under the scheduler's lock.
  double deadline_at = forever.count();
  double run_limit_ms = forever.count();
  double timer_at = forever.count();
  /// What builds this job's request, and what this job's value is an input of.
  std::shared_ptr<Join> join;
  std::shared_ptr<Join> feeds;
  std::size_t feeds_index = 0;
  /// It has ignored `stop` for the whole of its grace.
  std::atomic<bool> overstayed = false;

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
inline JobExtras* extras_if_any(const JobRecord& job) {
  return job.extras.load(std::memory_order_acquire);
}

}  // namespace offstage::detail
