#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <limits>

#include "job/priority_list.hpp"
#include "platform/brief_lock.hpp"

namespace offstage::detail {

/// The jobs that wait for a worker, by priority and then by age. Any thread may call it.
///
/// The owner pushes into a ring. While no job there is more urgent than an older one, workers take
/// straight from it, and nobody locks. Anything else first moves the ring into a sorted list.
class JobQueue {
 public:
  /// Lower than any priority.
  static constexpr std::int64_t any = std::int64_t{std::numeric_limits<int>::min()} - 1;
  static constexpr std::size_t unbounded = std::numeric_limits<std::size_t>::max();

  enum class Inserted : std::uint8_t { yes, is_stopped, is_full };
  using End = void (ItemList::*)(QueueItem&);

  /// Only for the owner, and a job that nobody else can have told to stop.
  void push(JobRecord& job);
  /// Makes the latest push visible before anything that the owner reads next.
  void fence_push();
  Inserted insert(JobRecord& job, End end, std::size_t capacity);

  /// The first job. Null unless its priority is above `floor`.
  JobRecord* take(std::int64_t floor = any);
  /// False if it is not here.
  bool remove(JobRecord& job);
  /// For the owner. A job that is here goes behind those that have that priority.
  void set_priority(JobRecord& job, int priority);

  bool has_job() const {
    const Cursor seen = cursor_.load();
    // A stale cursor may see a slot that has been written again.
    return seen.sorted != 0 || is_filled(seen.head) || cursor_.load().head != seen.head;
  }
  bool has_job_above(std::int64_t floor);
  /// Exact only on the owning thread.
  std::size_t size() const;

 private:
  static constexpr std::uint32_t ring_size = 256;

  struct Slot {
    /// One more than the number of the push that wrote it.
    std::atomic<std::uint32_t> stamp = 0;
    std::atomic<int> priority = 0;
    std::atomic<JobRecord*> job = nullptr;
  };
  /// In one word, so that a worker takes from the ring only while the list is empty.
  struct alignas(std::uint64_t) Cursor {
    /// Pushes that have left the ring.
    std::uint32_t head;
    /// Jobs in the list. It changes under the lock.
    std::uint32_t sorted;
  };

  const Slot& slot(std::uint32_t push) const { return ring_[push % ring_size]; }
  bool is_filled(std::uint32_t push) const { return slot(push).stamp.load() == push + 1; }
  bool is_in_order_from(std::uint32_t push) const {
    return last_rise_.load() - push - 1 >= ring_size;
  }
  JobRecord* take_sorted(std::int64_t floor);
  void sort_ring() OFFSTAGE_REQUIRES(lock_);
  /// False if a worker moved it first, and `seen` is then where it stands.
  bool move_cursor(Cursor& seen, Cursor next) OFFSTAGE_REQUIRES(lock_);
  bool is_sorted(const JobRecord& job) const OFFSTAGE_REQUIRES(lock_);
  /// Follows each change to the list.
  void count_sorted(int change) OFFSTAGE_REQUIRES(lock_);

  // Each group has a cache line of its own, by who writes it.
  alignas(slot_alignment) std::atomic<std::uint32_t> pushed_ = 0;
  std::uint32_t known_head_ = 0;
  int last_priority_ = 0;

  /// The latest push that was more urgent than the one before.
  alignas(slot_alignment) std::atomic<std::uint32_t> last_rise_ = 0;

  alignas(slot_alignment) std::atomic<Cursor> cursor_{};
  std::atomic<std::int64_t> top_sorted_ = any;
  BriefLock lock_;
  PriorityList sorted_ OFFSTAGE_GUARDED_BY(lock_);

  alignas(slot_alignment) std::array<Slot, ring_size> ring_;
};

}  // namespace offstage::detail
