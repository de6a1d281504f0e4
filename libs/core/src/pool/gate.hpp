#pragma once

#include <atomic>
#include <thread>

#include "job/block_pool.hpp"
#include "offstage/detail/job_record.hpp"
#include "offstage/options.hpp"
#include "platform/brief_lock.hpp"

namespace offstage::detail {

class PoolCore;

/// How other threads reach a pool. Submitters share it, and may keep it after the pool has gone.
class Gate {
 public:
  explicit Gate(PoolCore& pool) : pool_(pool) {}

  /// While one lives, the pool is not terminated. No holder waits for another.
  class Pass {
   public:
    explicit Pass(Gate& gate) : gate_(gate) { ++gate_.inside_; }
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;
    ~Pass() { --gate_.inside_; }

    /// Null if it came too late.
    PoolCore* pool() const { return gate_.is_closed_.load() ? nullptr : &gate_.pool_; }

   private:
    Gate& gate_;
  };

  /// For the owner. Blocks until every pass has gone.
  void close() {
    is_closed_.store(true);
    while (inside_.load() != 0) std::this_thread::yield();
  }

  // For functions that are posted. Their records never reach the owner, so they are kept here.

  /// For the holder of a pass.
  JobRecord& make_posted(const TaskInfo& task, Label label);
  /// For whoever holds one that has ended.
  void retire_posted(JobRecord& job);
  /// For the owner. If there are any, its inbox is asked for a turn when the last has ended.
  bool awaits_posted();

 private:
  PoolCore& pool_;
  std::atomic<int> inside_ = 0;
  std::atomic<bool> is_closed_ = false;

  BriefLock lock_;
  BlockPool blocks_ OFFSTAGE_GUARDED_BY(lock_);
  std::size_t posted_ OFFSTAGE_GUARDED_BY(lock_) = 0;
  bool is_awaited_ OFFSTAGE_GUARDED_BY(lock_) = false;
};

}  // namespace offstage::detail
