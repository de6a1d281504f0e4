#pragma once

#include <mutex>

#include "platform/processor.hpp"

// Clang's -Wthread-safety checks these.
#ifdef __clang__
#define OFFSTAGE_LOCKING(rule) __attribute__((rule))
#else
#define OFFSTAGE_LOCKING(rule)
#endif
#define OFFSTAGE_GUARDED_BY(lock) OFFSTAGE_LOCKING(guarded_by(lock))
#define OFFSTAGE_REQUIRES(lock) OFFSTAGE_LOCKING(requires_capability(lock))

namespace offstage::detail {

/// A lock for short sections. A waiter spins for some microseconds, which spares the holder from
/// waking it. Then it sleeps, since the holder has lost its core.
class OFFSTAGE_LOCKING(capability("mutex")) BriefLock {
 public:
  class OFFSTAGE_LOCKING(scoped_lockable) Guard {
   public:
    explicit Guard(BriefLock& lock) OFFSTAGE_LOCKING(acquire_capability(lock)) : lock_(lock) {
      lock.lock();
    }
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;
    ~Guard() OFFSTAGE_LOCKING(release_capability()) { lock_.unlock(); }

   private:
    BriefLock& lock_;
  };

  void lock() OFFSTAGE_LOCKING(acquire_capability()) OFFSTAGE_LOCKING(no_thread_safety_analysis) {
    for (int pauses = 1; !mutex_.try_lock(); pauses += 1 + pauses / 4) {
      if (pauses > 64) return mutex_.lock();
      for (int pause = 0; pause < pauses; ++pause) relax();
    }
  }
  bool try_lock() OFFSTAGE_LOCKING(try_acquire_capability(true))
      OFFSTAGE_LOCKING(no_thread_safety_analysis) {
    return mutex_.try_lock();
  }
  void unlock() OFFSTAGE_LOCKING(release_capability()) OFFSTAGE_LOCKING(no_thread_safety_analysis) {
    mutex_.unlock();
  }

 private:
  std::mutex mutex_;
};

}  // namespace offstage::detail
