#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "offstage/detail/job_record.hpp"

namespace offstage::detail {

/// The ring through which the owner submits without a lock. It is short, so that emptying it into
/// the queue takes a bounded time.
class Intake {
 public:
  /// For the owner. False if the ring is full. The store is sequentially consistent, so that either
  /// a worker going to sleep sees the job, or the owner then sees that it sleeps.
  bool push(JobRecord& job) {
    if (written_ - seen_head_ == size) {
      seen_head_ = head_.load(std::memory_order_acquire);
      if (written_ - seen_head_ == size) return false;
    }
    slots_[written_ % size] = &job;
    tail_.store(++written_);
    return true;
  }

  /// For whoever holds the scheduler's lock.
  template <class F>
  void drain(F take) {
    const std::uint64_t tail = tail_.load();
    std::uint64_t head = head_.load(std::memory_order_relaxed);
    if (head == tail) return;
    for (; head != tail; ++head) take(*slots_[head % size]);
    head_.store(head, std::memory_order_release);
  }

  /// Any thread may ask how many jobs have ever been pushed.
  std::uint64_t pushed() const { return tail_.load(std::memory_order_relaxed); }

 private:
  static constexpr std::size_t size = 256;

  alignas(slot_alignment) std::uint64_t written_ = 0;
  std::uint64_t seen_head_ = 0;
  alignas(slot_alignment) std::atomic<std::uint64_t> tail_ = 0;
  alignas(slot_alignment) std::atomic<std::uint64_t> head_ = 0;
  alignas(slot_alignment) std::array<JobRecord*, size> slots_{};
};

}  // namespace offstage::detail
