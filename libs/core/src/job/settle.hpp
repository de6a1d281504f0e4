#pragma once

#include "job/job_extras.hpp"
#include "job/job_home.hpp"
#include "offstage/job.hpp"

// A job's last stretch, from the worker's letting go to its callback. The passage through pool and
// inbox holds one reference to the job, which the functions that end it drop.

namespace offstage::detail {

inline std::size_t bytes_for(const TaskInfo& task) {
  // Even an empty value needs an address of its own, but nothing is ever written there.
  return sizeof(JobRecord) + task.slot_size;
}

/// A further reference. For the owning thread.
inline JobHandle share(JobRecord& job) {
  job.home->inbox().count_up(job.references);
  return JobHandle(job);
}

Error error_for(Verdict verdict, const JobRecord& job);
/// Of a settled job that did not succeed.
ErrorCode error_code_of(const JobRecord& job);

// For whoever holds the job.

inline bool is_told_to_stop(const JobRecord& job) {
  return job.stop.load(std::memory_order_relaxed) != Verdict::none;
}
void report_progress(JobRecord& job, Progress progress);
inline void set_error(JobRecord& job, Error error) { extras_of(job).error = std::move(error); }

// For the owning thread.

/// Makes the outcome final, though a worker may still hold the job.
void settle(JobRecord& job);
/// Settles a job that no worker holds, and tells its home. Runs no callback.
void mark_returned(JobRecord& job);
/// Ends the passage of a job that is in no list and with no worker: now, or if it has a callback,
/// in the next pump.
void return_now(JobRecord& job);
/// Runs a parcel's callback. True if it was a job's result.
bool deliver(Parcel& parcel);
/// True if delivering the parcel would run a callback of the user's.
bool calls_user(Parcel& parcel);
JobRecord& job_of(Parcel& parcel);
/// Destroys the job's callbacks, and any that it is given later.
void silence(JobRecord& job);
void leave_scope(JobRecord& job);
/// `release`, for a caller that has the job's inbox to itself.
void drop_reference(JobRecord& job) noexcept;

}  // namespace offstage::detail
