#include "pool/job_queue.hpp"

#include <algorithm>
#include <utility>

#include "job/state.hpp"

namespace offstage::detail {

using std::memory_order_relaxed;

void JobQueue::push(JobRecord& job) {
  const std::uint32_t push = pushed_.load(memory_order_relaxed);
  if (push - known_head_ == ring_size) known_head_ = cursor_.load().head;
  if (push - known_head_ == ring_size) {
    const BriefLock::Guard guard(lock_);
    sort_ring();
    known_head_ = push;
  }
  const int priority = job.priority.load(memory_order_relaxed);
  if (std::exchange(last_priority_, priority) < priority) {
    last_rise_.store(push, memory_order_relaxed);
  }
  move_to(job, JobState::queued);
  pushed_.store(push + 1, memory_order_relaxed);
  Slot& next = ring_[push % ring_size];
  next.job.store(&job, memory_order_relaxed);
  next.priority.store(priority, memory_order_relaxed);
  next.stamp.store(push + 1, std::memory_order_release);
}

void JobQueue::fence_push() {
  const std::uint32_t pushed = pushed_.load(memory_order_relaxed);
  ring_[(pushed - 1) % ring_size].stamp.store(pushed);
}

void JobQueue::sort_ring() {
  Cursor seen = cursor_.load();
  bool has_moved = false;
  while (is_filled(seen.head) || (seen.sorted == 0 && cursor_.load().head != seen.head)) {
    JobRecord* const job = slot(seen.head).job.load(memory_order_relaxed);
    const int priority = slot(seen.head).priority.load(memory_order_relaxed);
    const Cursor next{seen.head + 1, seen.sorted + 1};
    if (!move_cursor(seen, next)) continue;
    seen = next;
    sorted_.at(priority).push_back(*job);
    has_moved = true;
  }
  if (has_moved) count_sorted(0);
}

bool JobQueue::move_cursor(Cursor& seen, Cursor next) {
  if (seen.sorted == 0) return cursor_.compare_exchange_weak(seen, next);
  // While the list has a job, no worker takes from the ring.
  cursor_.store(next, std::memory_order_release);
  return true;
}

void JobQueue::count_sorted(int change) {
  const std::int64_t top = sorted_.first() != nullptr ? sorted_.first_priority() : any;
  if (top_sorted_.load(memory_order_relaxed) != top) top_sorted_.store(top);
  Cursor seen = cursor_.load(memory_order_relaxed);
  while (change != 0 && !move_cursor(seen, {seen.head, seen.sorted + change})) {
  }
}

JobQueue::Inserted JobQueue::insert(JobRecord& job, End end, std::size_t capacity) {
  const BriefLock::Guard guard(lock_);
  // Whoever tells a job to stop then calls `remove`, so one of the two sees the other.
  if (is_told_to_stop(job)) return Inserted::is_stopped;
  sort_ring();
  if (cursor_.load().sorted >= capacity) return Inserted::is_full;
  move_to(job, JobState::queued);
  (sorted_.at(job.priority.load()).*end)(job);
  count_sorted(1);
  return Inserted::yes;
}

JobRecord* JobQueue::take(std::int64_t floor) {
  for (Cursor seen = cursor_.load();;) {
    if (seen.sorted == 0 && !is_filled(seen.head)) {
      const std::uint32_t head = seen.head;
      seen = cursor_.load();
      if (seen.head == head && seen.sorted == 0) return nullptr;
      continue;
    }
    if (seen.sorted != 0 || floor != any || !is_in_order_from(seen.head)) return take_sorted(floor);
    JobRecord* const job = slot(seen.head).job.load(memory_order_relaxed);
    if (cursor_.compare_exchange_weak(seen, {seen.head + 1, 0})) {
      prefetch_job(*job);
      return job;
    }
  }
}

JobRecord* JobQueue::take_sorted(std::int64_t floor) {
  const BriefLock::Guard guard(lock_);
  sort_ring();
  JobRecord* const job = as_job(sorted_.first());
  if (job == nullptr || sorted_.first_priority() <= floor) return nullptr;
  prefetch_job(*job->next);
  sorted_.remove(*job);
  count_sorted(-1);
  return job;
}

bool JobQueue::has_job_above(std::int64_t floor) {
  const Cursor seen = cursor_.load();
  if (is_filled(seen.head) && is_in_order_from(seen.head)) {
    if (slot(seen.head).priority.load(memory_order_relaxed) > floor) return true;
  } else if (is_filled(seen.head)) {
    const BriefLock::Guard guard(lock_);
    sort_ring();
  }
  return top_sorted_.load() > floor;
}

bool JobQueue::is_sorted(const JobRecord& job) const {
  // One that has just been taken is still marked as queued.
  return job.state.load() == JobState::queued && ItemList::is_linked(job);
}

bool JobQueue::remove(JobRecord& job) {
  const BriefLock::Guard guard(lock_);
  sort_ring();
  if (!is_sorted(job)) return false;
  sorted_.remove(job);
  count_sorted(-1);
  return true;
}

void JobQueue::set_priority(JobRecord& job, int priority) {
  const BriefLock::Guard guard(lock_);
  sort_ring();
  if (job.priority.exchange(priority) == priority || !is_sorted(job)) return;
  sorted_.remove(job);
  sorted_.at(priority).push_back(job);
  count_sorted(0);
}

std::size_t JobQueue::size() const {
  const Cursor seen = cursor_.load();
  const auto in_ring = static_cast<std::int32_t>(pushed_.load(memory_order_relaxed) - seen.head);
  return seen.sorted + static_cast<std::size_t>(std::max(in_ring, 0));
}

}  // namespace offstage::detail
