#include "offstage/job.hpp"

#include <cstring>
#include <memory>
#include <ranges>
#include <string>
#include <vector>

#include "job/inbox_core.hpp"
#include "job/job_home.hpp"
#include "job/settle.hpp"
#include "offstage/detail/draft.hpp"

namespace offstage::detail {

static_assert(sizeof(JobRecord) <= 2 * slot_alignment);

JobHome::JobHome(InboxCore& inbox) : inbox_(inbox) { inbox_.retain(); }
JobHome::~JobHome() { inbox_.release(); }

JobRecord& place_job(void* block, const TaskInfo& task, Label label, JobHome* home) {
  JobRecord& job = *::new (block) JobRecord(task, home);
  if (label.text() == nullptr) return job;
  job.has_label = true;
  std::memcpy(static_cast<std::byte*>(job.room()) + task.slot_size, &label, sizeof(label));
  return job;
}

std::string_view name_of(const JobRecord& job) {
  if (!job.has_label) return job.task->name;
  Label label;
  std::memcpy(&label, reinterpret_cast<const std::byte*>(&job + 1) + job.task->slot_size,
              sizeof(label));
  return label.text();
}

JobHandle JobHome::make_job(const TaskInfo& task, Label label) {
  inbox_.expect_owner();
  JobRecord& job = place_job(inbox_.allocate_block(bytes_for(task, label)), task, label, this);
  retain();
  return JobHandle(job);
}

JobHandle JobHome::make_only_job(const TaskInfo& task) {
  JobHandle job = make_job(task);
  job->id = inbox_.next_id();
  move_to(*job, JobState::running);
  ++job->references;
  release();
  return job;
}

Draft foreign_draft(const TaskInfo& task, Label label) {
  void* const block = ::operator new(bytes_for(task, label), BlockPool::alignment);
  Draft draft(place_job(block, task, label, nullptr));
  draft->foreign = true;
  return draft;
}

JobHandle share(JobRecord& job) {
  job.home->inbox().count_up(job.references);
  return JobHandle(job);
}

JobExtras& extras_of(JobRecord& job) {
  JobExtras* present = extras_if_any(job);
  if (present != nullptr) return *present;
  auto made = std::make_unique<JobExtras>(job);
  return job.extras.compare_exchange_strong(present, made.get()) ? *made.release() : *present;
}

void release(JobRecord& job) noexcept {
  const bool is_elsewhere = job.home != nullptr && !job.home->inbox().is_owner();
  if (!is_elsewhere || !job.home->inbox().hand_back(job)) drop_reference(job);
}

void drop_reference(JobRecord& job) noexcept {
  // A draft with no home has the one reference.
  JobHome* const home = job.home;
  if (home != nullptr && !home->inbox().count_down(job.references)) return;
  leave_scope(job);
  if (job.callback.consume != nullptr) job.callback.consume(job, false);
  job.slot().clear();
  delete extras_if_any(job);

  if (job.foreign) {
    const bool retains_home = job.returned();
    ::operator delete(&job, BlockPool::alignment);
    if (retains_home) home->release();
  } else {
    home->inbox().free_block(&job, bytes_for(*job.task, job.has_label));
    home->release();
  }
}

void cancel(JobRecord& job, Stop as) {
  if (job.settled() || stop_of(job) == Stop::canceled) return;
  job.home->inbox().expect_owner();
  job.stop.store(as);
  if (job.home->withdraw(job)) return_now(job);
}

void reprioritize(JobRecord& job, int priority) {
  if (job.settled() && job.claimed && job.callback.consume == nullptr) return;
  job.home->inbox().expect_owner();
  job.home->inbox().note_new_priority();
  job.home->reprioritize(job, priority);

  // A list, since a chain of jobs may be longer than the stack is deep.
  std::vector<JobRecord*> parts;
  const auto add_parts_of = [&](const JobRecord& whole) {
    const JobExtras* extras = extras_if_any(whole);
    if (extras == nullptr) return;
    for (const JobHandle& part : extras->children | std::views::reverse)
      parts.push_back(part.get());
  };
  for (add_parts_of(job); !parts.empty();) {
    JobRecord& part = *parts.back();
    parts.pop_back();
    part.home->reprioritize(part, priority);
    add_parts_of(part);
  }
}

void claim(JobRecord& job) {
  job.home->inbox().expect_owner();
  if (job.claimed)
    misuse("a job's result can be taken once: call one of then, transform, get and co_await");
  job.claimed = true;
}

void callback_was_set(JobRecord& job) {
  if (job.silenced || job.home->inbox().closed()) return silence(job);
  job.home->inbox().note_callback(job);
  if (!job.settled()) return;
  // A deep callback's pump settles jobs, and leaves their items in the inbox.
  QueueItem& item = job.returned() ? static_cast<QueueItem&>(job) : extras_of(job).overdue_notice;
  if (ItemList::is_linked(item)) return;
  if (job.returned()) ++job.references;
  job.home->inbox().post_from_owner(item);
}

void watch_progress(JobRecord& job, std::function<void(Progress)> callback) {
  if (job.settled() || job.silenced) return;
  JobExtras& extras = extras_of(job);
  extras.progress_is_relayed = false;
  extras.on_progress = std::move(callback);
}

void wait_until_settled(JobRecord& job) {
  if (!job.settled()) job.home->inbox().wait_for(job);
}

Error error_for(Stop reason, const JobRecord& job) {
  const auto overdue = [&](const char* how) {
    return Error{ErrorCode::timed_out, std::string(name_of(job)) + how};
  };
  switch (reason) {
    case Stop::terminated:
      return {ErrorCode::terminated, "pool terminated"};
    case Stop::queue_full:
      return {ErrorCode::queue_full, "queue is full"};
    case Stop::deadline:
      return overdue(" missed its deadline");
    case Stop::run_limit:
      return overdue(" passed its run limit");
    default:
      return {ErrorCode::canceled, "canceled"};
  }
}

ErrorCode error_code_of(const JobRecord& job) {
  if (is_told_to_stop(job)) return error_for(stop_of(job), job).code;
  return extras_if_any(job)->error->code;
}

Error take_error(JobRecord& job) {
  if (is_told_to_stop(job)) return error_for(stop_of(job), job);
  return std::move(*extras_of(job).error);
}

void* allocate_beside(JobRecord& job, std::size_t bytes) {
  job.home->inbox().expect_owner();
  return job.home->inbox().allocate_block(bytes);
}

void free_beside(JobRecord& job, void* block, std::size_t bytes) noexcept {
  job.home->inbox().free_block(block, bytes);
}

}  // namespace offstage::detail
