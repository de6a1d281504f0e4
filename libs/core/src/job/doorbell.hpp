#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>

#include "offstage/clock.hpp"

namespace offstage::detail {

/// Lets threads sleep until a condition holds, at no cost to the others while none does. The
/// condition must be made of sequentially consistent atomics, which are written before `ring`.
class Doorbell {
 public:
  void ring() {
    if (sleepers_.load() == 0) return;
    {
      const std::scoped_lock until_it_waits(mutex_);
    }
    rung_.notify_all();
  }

  /// False if `timeout` passed first.
  template <class Condition>
  bool wait(Condition holds, Milliseconds timeout = forever) {
    if (holds()) return true;
    std::unique_lock lock(mutex_);
    ++sleepers_;
    bool held = true;
    if (timeout < longest_timeout) {
      held = rung_.wait_for(lock, std::max(timeout, Milliseconds(0)), holds);
    } else {
      rung_.wait(lock, holds);
    }
    --sleepers_;
    return held;
  }

 private:
  /// Anything longer means never, and would overflow the clock's count.
  static constexpr Milliseconds longest_timeout = std::chrono::years(100);

  std::atomic<int> sleepers_ = 0;
  std::mutex mutex_;
  std::condition_variable rung_;
};

/// `Doorbell::wait` for an inbox's thread, which on the web must let the event loop turn meanwhile.
bool wait_as_owner(Doorbell& doorbell, const std::function<bool()>& holds, Milliseconds timeout);

}  // namespace offstage::detail
