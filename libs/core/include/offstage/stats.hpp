#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace offstage {

/// The median and the 99th percentile, each within about 3%. They are 0 with no samples.
struct Spread {
  double p50 = 0;
  double p99 = 0;
};

/// One task's share of Stats. Its timings cover the pool's whole life.
struct TaskStats {
  /// The jobs' label, or else their task's name. That of a lambda is "lambda".
  std::string name{};
  std::uint64_t completed = 0;
  std::uint64_t failed = 0;
  std::uint64_t canceled = 0;
  Spread queue_ms{};
  Spread run_ms{};
};

/// A pool at one moment. A job joins the counts and timings when its result reaches the owner.
struct Stats {
  std::size_t workers = 0;
  std::size_t idle = 0;
  std::size_t queued = 0;
  /// Jobs that workers hold.
  std::size_t active = 0;

  std::uint64_t completed = 0;
  std::uint64_t failed = 0;
  /// By their callers, or by `terminate`.
  std::uint64_t canceled = 0;

  /// From submit to dispatch: the mean of the latest 64 jobs.
  double average_queue_ms = 0;
  /// From dispatch to the worker's reply, however late the pump: the mean of 64 successes.
  double average_run_ms = 0;
  double longest_queue_ms = 0;

  /// Sorted by name.
  std::vector<TaskStats> tasks{};
};

/// `workers  8w · 0 active · 0 queued · 25 done · q 9.2ms · run 11.3ms`, in UTF-8.
std::string overlay_line(const Stats& stats);

}  // namespace offstage
