#include "job/settle.hpp"

#include "job/inbox_core.hpp"
#include "job/job_home.hpp"
#include "job/keys.hpp"
#include "job/teardown.hpp"
#include "offstage/detail/join.hpp"

namespace offstage::detail {
namespace {

void consume_callback(JobRecord& job, bool call) {
  if (const auto consume = std::exchange(job.callback.consume, nullptr)) consume(job, call);
}

bool wants_progress(const JobRecord& job) {
  return !job.silenced && !job.settled() && !is_told_to_stop(job);
}

void deliver_progress(JobRecord& job) {
  JobExtras& extras = extras_of(job);
  const Progress latest = extras.progress.read();
  if (!extras.on_progress || !wants_progress(job)) return;

  // The callback may replace itself, or clear its scope, so it runs from here.
  struct Borrowed {
    JobHandle job;
    std::function<void(Progress)> callback;
    ~Borrowed() {
      auto& place = extras_of(*job).on_progress;
      if (!place && wants_progress(*job)) place = std::move(callback);
    }
  };
  const Borrowed borrowed{share(job), std::exchange(extras.on_progress, nullptr)};
  borrowed.callback(latest);
}

/// Lets go of all that a job needed only while it was open.
void retire(JobRecord& job, JobExtras& extras) {
  // A cancel, a blocking `get` or a `terminate` can take a job ahead of its notices.
  job.home->inbox().collect();
  for (Notice* notice : {&extras.progress_notice, &extras.overdue_notice}) {
    if (ItemList::is_linked(*notice)) ItemList::unlink(*notice);
  }
  Keys::give_back(job);
  extras.encoded.reset();
  // Inputs that have all handed over their values may still be on their way to the inbox.
  const bool has_all_inputs = extras.join && extras.join->missing.load() == 0;
  extras.join.reset();
  extras.fed_join.reset();
  std::exchange(extras.on_progress, nullptr);
  std::vector<JobHandle> open;
  for (JobHandle& child : std::exchange(extras.children, {})) {
    silence(*child);
    if (!child->settled() && !has_all_inputs) open.push_back(std::move(child));
  }
  Teardown::of_parts(job, std::move(open), std::move(extras.relay));
}

}  // namespace

void report_progress(JobRecord& job, Progress progress) {
  JobExtras& extras = extras_of(job);
  if (extras.progress.write(progress)) job.home->inbox().post(extras.progress_notice);
}

void mark_overdue(JobRecord& job) {
  if (!job.settled()) move_to(job, JobState::overdue);
}

void mark_returned(JobRecord& job) {
  if (job.returned()) return;
  move_to(job, JobState::returned);
  if (job.foreign) job.home->retain();
  job.home->on_return(job);
  if (JobExtras* extras = extras_if_any(job)) retire(job, *extras);
  if (!succeeded(job)) job.slot().clear();
}

void return_now(JobRecord& job) {
  mark_returned(job);
  if (job.callback.consume != nullptr) {
    job.home->inbox().post_from_owner(job);
  } else {
    release(job);
  }
}

bool deliver(QueueItem& item) {
  JobRecord& job = job_of(item);
  if (is_progress(item)) {
    deliver_progress(job);
    return false;
  }
  const bool is_passage = is_job(item);
  const JobHandle reference = is_passage ? JobHandle(job) : share(job);
  const bool is_news = !job.settled() || job.callback.consume != nullptr;
  if (is_passage) {
    mark_returned(job);
  } else {
    mark_overdue(job);
  }
  consume_callback(job, true);
  return is_news;
}

bool calls_user(QueueItem& item) {
  JobRecord& job = job_of(item);
  if (!is_progress(item)) {
    return job.callback.consume != nullptr && !job.internal;
  }
  return extras_of(job).on_progress && !extras_of(job).progress_is_relayed;
}

void silence(JobRecord& job) {
  job.silenced = true;
  if (JobExtras* extras = extras_if_any(job)) std::exchange(extras->on_progress, nullptr);
  consume_callback(job, false);
}

}  // namespace offstage::detail
