#include "job/nesting.hpp"

#include "job/item_list.hpp"
#include "job/job_home.hpp"
#include "job/settle.hpp"

namespace offstage::detail {
namespace {

/// What would run the job's callback, if that waits in the inbox.
QueueItem* waiting_item(JobRecord& job) {
  if (job.returned()) return ItemList::is_linked(job) ? &job : nullptr;
  JobExtras* const extras = extras_if_any(job);
  const bool is_overdue = extras != nullptr && ItemList::is_linked(extras->overdue_notice);
  return is_overdue ? &extras->overdue_notice : nullptr;
}

/// The first event since the service's last reply, or else this one.
QueueItem* first_event_before(QueueItem& reply) {
  const JobHome* const service = job_of(reply).home;
  QueueItem* first = &reply;
  for (QueueItem* each = reply.previous; !ItemList::is_end(*each); each = each->previous) {
    if (!is_job(*each) || as_job(each)->home != service) continue;
    if (as_job(each)->id != 0) break;
    first = each;
  }
  return first;
}

}  // namespace

Milliseconds Nesting::patience() {
  const double now = steady_milliseconds();
  // A millisecond for each level, so that even hours of slow jobs do not use up the stack.
  if (now_.patient_until == forever.count()) {
    now_.patient_until = now + static_cast<double>(now_.depth);
  }
  return Milliseconds(now_.patient_until - now);
}

bool Nesting::stays_patient() {
  if (patience().count() > 0) return true;
  now_.limit = now_.depth + levels;
  return false;
}

void Nesting::add_own(JobRecord& job) { own_.push_back(share(job)); }

void Nesting::note_wait(const JobRecord& job) {
  if (!is_deep()) return;
  const auto add_parts_of = [this](const JobRecord& whole) {
    const JobExtras* const extras = extras_if_any(whole);
    if (extras == nullptr) return;
    for (const JobHandle& part : extras->children) add_own(*part);
  };
  std::size_t next = own_.size();
  for (add_parts_of(job); next != own_.size(); ++next) add_parts_of(*own_[next]);
}

QueueItem* Nesting::find_own(bool internal_only) {
  for (std::size_t index = now_.first_own; index < own_.size();) {
    JobRecord& job = *own_[index];
    if (job.callback.consume == nullptr) {
      // Freeing a job runs destructors, which must find the list whole.
      const JobHandle done = std::move(own_[index]);
      own_.erase(own_.begin() + static_cast<std::ptrdiff_t>(index));
      continue;
    }
    // A pool's destructor may be about to drop the callback.
    const bool may_run = !job.home->is_closed && (job.internal || !internal_only);
    if (QueueItem* item = may_run ? waiting_item(job) : nullptr) {
      return job.home->has_events && !internal_only ? first_event_before(*item) : item;
    }
    ++index;
  }
  return nullptr;
}

void Nesting::note_arrival(QueueItem& item) {
  if (!is_progress(item)) arrivals_.push_back({share(job_of(item)), is_job(item)});
}

void Nesting::settle_arrivals() {
  for (const auto& [job, is_back] : std::exchange(arrivals_, {})) {
    is_back ? mark_returned(*job) : mark_overdue(*job);
  }
}

void Nesting::tidy(std::size_t first_own) {
  // What a callback leaves open becomes the own of the one that ran it, if that is deep too.
  while (!is_deep() && own_.size() > first_own) {
    const JobHandle done = std::move(own_.back());
    own_.pop_back();
  }
  if (now_.depth != 0) return;
  is_tracking_ = false;
  std::exchange(arrivals_, {});
}

}  // namespace offstage::detail
