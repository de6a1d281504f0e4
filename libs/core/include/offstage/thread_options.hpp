#pragma once

/// @file
/// Experimental: this may change in the next release.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "offstage/result.hpp"

namespace offstage {

/// How the system schedules a thread.
enum class ThreadPriority : std::uint8_t {
  /// It gets little time while other threads want any.
  low,
  /// It gets its share of time, but waking it does not push the frame thread off its core.
  background,
  /// As the system runs any thread. For one that must keep time, as a renderer's does.
  normal,
  /// Above other threads. Linux grants it only with `CAP_SYS_NICE` or an `RLIMIT_NICE`.
  high,
};

/// What a hook is told of a job.
struct RunningJob {
  /// Its label, or else its task's name. It is valid until the job has been delivered.
  std::string_view name{};
  /// 0 for a function that was posted.
  std::uint64_t id = 0;
  int priority = 0;
  /// The thread's index, as `on_start` was given it.
  int thread = 0;
};

/// For `threads`. A priority or a core that the system refuses is logged, and the thread runs on.
struct ThreadOptions {
  /// Threads are NAME-0, NAME-1 and so on. Linux shows 15 bytes, so a long name is cut.
  std::string name = "offstage";
  ThreadPriority priority = ThreadPriority::background;
  /// The logical cores that the threads may use. Empty: those of the thread that makes the pool.
  std::vector<int> cores{};
  /// Keeps worker `i` on `cores[i % cores.size()]` alone.
  bool pin_each = false;
  /// 0 is the system's default.
  std::size_t stack_bytes = 0;
  /// The most blocking jobs that run at once, from 1 to 1,024. Their threads start when they are
  /// first needed, and have the indices after the workers'.
  int blocking_threads = 16;

  // Hooks run on the thread in question, several at once. They must not throw.

  /// Before its first job, and after its last.
  std::function<void(int thread)> on_start{};
  std::function<void(int thread)> on_end{};
  /// These come in pairs that never overlap on one thread, so a job that gives way has several.
  std::function<void(const RunningJob&)> on_job_begin{};
  std::function<void(const RunningJob&)> on_job_end{};
};

/// Names the calling thread for profilers and sets its priority, as a pool does for its own.
Result<void> set_up_this_thread(std::string_view name, ThreadPriority priority);

}  // namespace offstage
