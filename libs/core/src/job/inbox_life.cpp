// How an inbox is closed and deserted, and how it frees the jobs that other threads drop.

#include "job/inbox_core.hpp"
#include "job/settle.hpp"

namespace offstage::detail {

bool InboxCore::add_copy(const Inbox* copy) {
  retain();
  ++copies_;
  const bool holds_open = !blocks_.holds(copy);
  if (holds_open) ++open_holders_;
  return holds_open;
}

void InboxCore::remove_copy(bool held_open) {
  if (held_open) --open_holders_;
  // A coroutine may have used its own copy to make more jobs since the inbox closed.
  if (closed() && (held_open || copies_ == 1)) drop_open_jobs();
  if (--copies_ == 0) desert();
  release();
}

void InboxCore::drop_open_jobs() {
  while (!promised.empty()) {
    const JobHandle job = share(**promised.begin());
    promised.erase(job.get());
    cancel(*job, Stop::terminated);
  }
  collect();
  unrank();
  batch_.append(waiting_);
  while (QueueItem* item = batch_.pop_front()) {
    silence(job_of(*item));
    deliver(*item);
    batch_.append(waiting_);
  }
  drop_handed_back();
}

bool InboxCore::hand_back(JobRecord& job) noexcept {
  if (const std::scoped_lock lock(handed_back_mutex_); !is_deserted_) {
    handed_back_.push_back(&job);
    has_handed_back_.store(true, std::memory_order_relaxed);
    return true;
  }
  // Freeing a job takes it out of its scope, which only the owner may change. Once the scope has
  // the reference, this inbox may be freed at any moment.
  ScopeTie linked = ScopeTie::linked;
  return job.scope_tie.compare_exchange_strong(linked, ScopeTie::owning);
}

void InboxCore::drop_handed_back() {
  if (!has_handed_back_.load(std::memory_order_relaxed)) return;
  std::unique_lock lock(handed_back_mutex_);
  has_handed_back_.store(false, std::memory_order_relaxed);
  const std::vector<JobRecord*> jobs = std::exchange(handed_back_, {});
  lock.unlock();
  for (JobRecord* job : jobs) drop_reference(*job);
}

void InboxCore::desert() {
  while (!is_deserted_) {
    drop_handed_back();
    const std::scoped_lock lock(handed_back_mutex_);
    is_deserted_ = handed_back_.empty();
  }
}

}  // namespace offstage::detail
