#include "pool/waiting_jobs.hpp"

#include <thread>

#include "job/settle.hpp"
#include "offstage/detail/join.hpp"
#include "pool/scheduler.hpp"

namespace offstage::detail {

void WaitingJobs::add(JobRecord& job, const std::shared_ptr<Join>& join) {
  jobs_.emplace(job.id, &job);
  extras_of(job).join = join;
  ++unreleased_;
  join->list = this;
  join->waiting.store(&job);
  move_to(job, JobState::waiting);
}

void WaitingJobs::connect(JobRecord& input, const std::shared_ptr<Join>& join, std::size_t index) {
  JobExtras& extras = extras_of(input);
  extras.fed_join = join;
  extras.fed_index = index;
  extras.feeds.store(true);
  // Its worker may have looked already. Then it waits for a pump that the job need not wait for.
  if (input.state.load() >= JobState::finished) feed(input);
}

void WaitingJobs::feed(JobRecord& input) {
  JobExtras& extras = extras_of(input);
  if (is_told_to_stop(input) || input.holds != Holds::response || extras.error) return;
  if (extras.has_fed.exchange(true)) return;
  Join& join = *extras.fed_join;
  join.take_input(extras.fed_index, input);
  JobRecord* const job = --join.missing == 0 ? join.waiting.exchange(nullptr) : nullptr;
  if (job == nullptr) return;

  WaitingJobs& list = *join.list;
  try {
    join.build_request(*job);
  } catch (...) {
    set_error(*job, caught_error());
  }
  job->queued_at = list.environment_.now();
  job->holds == Holds::request ? void(list.scheduler_.insert(*job)) : list.scheduler_.hand_in(*job);
  --list.unreleased_;
}

bool WaitingJobs::withdraw(JobRecord& job) {
  if (job.state.load() != JobState::waiting) return false;
  Join& join = *extras_of(job).join;
  if (join.waiting.exchange(nullptr) == nullptr) return false;
  --join.list->unreleased_;
  return true;
}

void WaitingJobs::close() {
  for (const auto& [id, job] : jobs_) {
    if (withdraw(*job)) scheduler_.hand_in(*job);
  }
  while (unreleased_.load() != 0) std::this_thread::yield();
}

}  // namespace offstage::detail
