#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "offstage/detail/job_record.hpp"
#include "platform/remote_fence.hpp"

namespace offstage::detail {

/// The ring through which the owner submits without a lock. It is short, so that emptying it into
/// the queue takes a bounded time.
///
/// Either a worker going to sleep must see a job, or the owner must then see that it sleeps. That
/// takes a fence after each push, which is most of a submit's cost while a worker watches the ring.
/// So in a long burst the owner leaves it out, and the worker that ends the burst makes up for it.
class Intake {
 public:
  /// For the owner. False if the ring is full.
  bool push(JobRecord& job) {
    if (written_ - seen_head_ == size) {
      seen_head_ = head_.load(std::memory_order_acquire);
      if (written_ - seen_head_ == size) return false;
    }
    slots_[written_ % size] = &job;
    tail_.store(++written_, std::memory_order_release);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    // Read after the store, so that `end_burst` either covers that or is seen here.
    if (!in_burst_.load(std::memory_order_relaxed)) tail_.store(written_);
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
    if (head >= burst_from_ && !in_burst_.load(std::memory_order_relaxed) &&
        can_fence_other_threads()) {
      in_burst_.store(true, std::memory_order_relaxed);
    }
  }

  /// For whoever holds that lock, between telling the owner that workers sleep and the next
  /// `drain`.
  void end_burst() {
    burst_from_ = head_.load(std::memory_order_relaxed) + least_burst;
    if (!in_burst_.load(std::memory_order_relaxed)) return;
    in_burst_.store(false);
    fence_other_threads();
  }

  /// Any thread may ask how many jobs have ever been pushed.
  std::uint64_t pushed() const { return tail_.load(std::memory_order_relaxed); }

 private:
  static constexpr std::size_t size = 256;
  /// The fences of this many pushes cost more than `fence_other_threads`.
  static constexpr std::uint64_t least_burst = 256;

  alignas(slot_alignment) std::uint64_t written_ = 0;
  std::uint64_t seen_head_ = 0;
  alignas(slot_alignment) std::atomic<std::uint64_t> tail_ = 0;
  alignas(slot_alignment) std::atomic<std::uint64_t> head_ = 0;
  std::uint64_t burst_from_ = least_burst;
  alignas(slot_alignment) std::atomic<bool> in_burst_ = false;
  alignas(slot_alignment) std::array<JobRecord*, size> slots_{};
};

}  // namespace offstage::detail
