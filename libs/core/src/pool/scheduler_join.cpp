// Jobs that wait outside the queue for other jobs' values.

#include "job/settle.hpp"
#include "offstage/detail/join.hpp"
#include "offstage/detail/returns.hpp"
#include "pool/scheduler.hpp"

namespace offstage::detail {

void Scheduler::hold_back(JobRecord& job, const std::shared_ptr<Join>& join) {
  const Guard guard(*this);
  extras_of(job).join = join;
  join->waiting = &job;
  job.place = Place::held_back;
  held_back_.push_back(job);
  set_timer(job, extras_of(job).deadline_at);
}

void Scheduler::connect(JobRecord& input, const std::shared_ptr<Join>& join, std::size_t index) {
  JobExtras& extras = extras_of(input);
  {
    const Guard guard(*this);
    drain_intake();
    if (input.place != Place::nowhere) {
      extras.feeds = join;
      extras.feeds_index = index;
      return;
    }
  }
  // It has finished, and waits for a pump that the job need not wait for.
  if (input.verdict == Verdict::none) feed(input, *join, index);
}

void Scheduler::feed(JobRecord& input, Join& join, std::size_t index) {
  JobExtras& extras = extras_of(input);
  if (extras.has_fed || input.holds != Holds::response || is_told_to_stop(input)) return;
  extras.has_fed = true;
  join.take_input(index, input);
  if (join.missing.fetch_sub(1) != 1) return;

  JobRecord* job = nullptr;
  {
    const Guard guard(*this);
    job = join.waiting;
    if (job == nullptr) return;
    take_out(*job);
    job->place = Place::being_built;
  }
  try {
    join.build_request(*job);
  } catch (...) {
    set_error(*job, caught_error());
  }
  job->queued_at = environment_.now();

  Guard guard(*this);
  job->place = Place::nowhere;
  if (closed() && !is_told_to_stop(*job)) job->stop.store(Verdict::terminated);
  if (is_told_to_stop(*job) || job->holds != Holds::request) return guard.push(*job);
  drain_intake();
  enqueue(*job, &JobQueue::push_back);
}

void Scheduler::feed_and_post(JobRecord& job) {
  const JobExtras& extras = extras_of(job);
  feed(job, *extras.feeds, extras.feeds_index);
  inbox_.post(job);
}

}  // namespace offstage::detail
