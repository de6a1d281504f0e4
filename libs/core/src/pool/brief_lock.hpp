#pragma once

#include <atomic>
#include <mutex>

#include "platform/processor.hpp"

namespace offstage::detail {

/// A mutex for sections of nanoseconds. It spins before it sleeps, since going to sleep takes a
/// hundred times longer than the holder will.
class BriefLock {
 public:
  bool try_lock() {
    if (held_.load(std::memory_order_relaxed) || !mutex_.try_lock()) return false;
    held_.store(true, std::memory_order_relaxed);
    return true;
  }

  void lock() {
    for (int attempt = 0; attempt < spins; ++attempt, relax()) {
      if (try_lock()) return;
    }
    mutex_.lock();
    held_.store(true, std::memory_order_relaxed);
  }

  void unlock() {
    held_.store(false, std::memory_order_relaxed);
    mutex_.unlock();
  }

 private:
  static constexpr int spins = 1000;
  /// Spinners read this, so that they do not take the mutex's cache line from its holder.
  std::atomic<bool> held_ = false;
  std::mutex mutex_;
};

}  // namespace offstage::detail
