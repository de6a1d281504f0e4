#pragma once

#include "job/job_extras.hpp"
#include "job/job_home.hpp"
#include "job/state.hpp"
#include "offstage/job.hpp"
#include "offstage/label.hpp"

// A job's last stretch, from the worker's letting go to its callback. The passage through pool and
// inbox holds one reference to the job, which the functions that end it drop.

namespace offstage::detail {

/// A job's block is its record, its room, and then its label if it has one.
inline std::size_t bytes_for(const TaskInfo& task, bool has_label) {
  // Even an empty value needs an address of its own, but nothing is ever written there.
  return sizeof(JobRecord) + task.slot_size + (has_label ? sizeof(Label) : 0);
}
inline std::size_t bytes_for(const TaskInfo& task, Label label) {
  return bytes_for(task, label.text() != nullptr);
}
/// Makes a draft in such a block.
JobRecord& place_job(void* block, const TaskInfo& task, Label label, JobHome* home);
/// Its label, or else its task's name.
std::string_view name_of(const JobRecord& job);

Error error_for(Stop reason, const JobRecord& job);
/// Of a settled job that did not succeed.
ErrorCode error_code_of(const JobRecord& job);

// For whoever holds the job.

void report_progress(JobRecord& job, Progress progress);
inline void set_error(JobRecord& job, Error error) { extras_of(job).error = std::move(error); }

// For the owning thread.

/// Settles a job that has passed a time limit, though a worker may still hold it.
void mark_overdue(JobRecord& job);
/// Settles a job that no worker holds, and tells its home. Runs no callback.
void mark_returned(JobRecord& job);
/// Ends the passage of a job that is in no list and with no worker: now, or if it has a callback,
/// in the next pump.
void return_now(JobRecord& job);
/// Runs an item's callback. True if it was a job's result.
bool deliver(QueueItem& item);
/// True if delivering the item would run a callback of the user's.
bool calls_user(QueueItem& item);
inline bool is_job(const QueueItem& item) { return item.task != nullptr; }
/// The job itself, or the one that a notice is about.
inline JobRecord& job_of(QueueItem& item) {
  return is_job(item) ? *as_job(&item) : static_cast<Notice&>(item).job;
}
inline bool is_progress(QueueItem& item) {
  return !is_job(item) && &item == &extras_of(job_of(item)).progress_notice;
}
/// Destroys the job's callbacks, and any that it is given later.
void silence(JobRecord& job);
void leave_scope(JobRecord& job);
/// `release`, for a caller that has the job's inbox to itself.
void drop_reference(JobRecord& job) noexcept;

}  // namespace offstage::detail
