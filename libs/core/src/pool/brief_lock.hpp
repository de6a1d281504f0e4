#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>

#include "platform/processor.hpp"

namespace offstage::detail {

/// A lock for sections of nanoseconds. Its holder never has to wake a waiter: with a mutex, those
/// system calls halve the throughput of a dozen busy workers.
class BriefLock {
 public:
  bool try_lock() {
    return !held_.load(std::memory_order_relaxed) &&
           !held_.exchange(true, std::memory_order_acquire);
  }

  void lock() {
    for (int attempt = 0; !try_lock(); attempt = std::min(attempt + 1, spins + yields)) {
      if (attempt < spins) {
        for (int pause = 0; pause <= std::min(attempt, 7); ++pause) relax();
        continue;
      }
      // The holder has lost its core, perhaps to this thread.
      std::this_thread::yield();
      if (attempt == spins + yields) std::this_thread::sleep_for(std::chrono::microseconds(20));
    }
  }

  void unlock() { held_.store(false, std::memory_order_release); }

 private:
  static constexpr int spins = 256;
  static constexpr int yields = 16;

  std::atomic<bool> held_ = false;
};

}  // namespace offstage::detail
