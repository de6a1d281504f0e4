#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <thread>
#include <utility>

#include "offstage/workers.hpp"
#include "pool/scheduler.hpp"

namespace offstage::detail {

/// Jobs that take less time than the queue needs to change cores are done fastest by one thread. So
/// a thread that finds itself sharing such jobs leaves them to the one with the lower index.
class TinyJobs {
 public:
  using Now = std::function<std::chrono::steady_clock::time_point()>;

  explicit TinyJobs(Now now) : now_(std::move(now)) {}

  /// Calls `run`. True if this thread should now stand aside.
  bool run(const Lane& lane, auto run) {
    // Reading the clock twice would show in jobs of a few microseconds, so few of those are timed.
    if (!lane.follows_senior || (in_a_row_ == 0 && ++untimed_ % 8 != 0)) return run(), false;
    const auto began = now_();
    run();
    in_a_row_ = now_() - began < tiny ? in_a_row_ + 1 : 0;
    return in_a_row_ >= 3;
  }

  /// Returns once the others fall behind, or have nothing to do. Only one thread need watch for
  /// that, so it returns false at once if another does.
  bool stand_by(Scheduler& scheduler) const {
    if (scheduler.has_stand_by.exchange(true)) return false;
    for (bool keeps_up = true; keeps_up;) {
      const std::uint64_t before = scheduler.taken();
      for (const auto until = now_() + look; now_() < until;) std::this_thread::yield();
      keeps_up =
          scheduler.taken() - before >= std::clamp<std::size_t>(scheduler.queued(), 1, least_pace);
    }
    scheduler.has_stand_by.store(false);
    return true;
  }

 private:
  static constexpr std::chrono::nanoseconds tiny{400};
  /// A job behind a long one waits for two of these at most.
  static constexpr std::chrono::microseconds look{10};
  /// Jobs in a look. More threads would do better than fewer than this.
  static constexpr std::size_t least_pace = 10;

  Now now_;
  unsigned untimed_ = 0;
  unsigned in_a_row_ = 0;
};

/// `threads`, with the clock that tells tiny jobs from others.
Workers threads_timed_by(Registry registry, TinyJobs::Now now);

}  // namespace offstage::detail
