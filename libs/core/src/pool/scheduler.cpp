#include "pool/scheduler.hpp"

#include <algorithm>
#include <ranges>

#include "job/settle.hpp"
#include "pool/gate.hpp"
#include "pool/time_limits.hpp"
#include "pool/waiting_jobs.hpp"
#include "pool/worker.hpp"

namespace offstage::detail {

Scheduler::Scheduler(int workers, int blocking_workers, InboxCore& inbox, TimeLimits& limits,
                     Gate& gate)
    : lanes_(workers + blocking_workers),
      inbox_(inbox),
      limits_(limits),
      gate_(gate),
      ordinary_(lanes().first(workers)),
      blocking_(lanes().subspan(workers)) {
  for (Lane& lane : lanes_) lane.index = static_cast<std::uint16_t>(&lane - lanes_.data());
  // Their threads start when they are first woken, and the last to fall asleep is woken first.
  for (Lane& lane : blocking_.lanes | std::views::reverse) {
    blocking_.sleepers.set(lane, Lane::State::asleep);
  }
}

void Scheduler::attend(WorkerGroup& group) {
  if (closed() || group.has_no_workers.load()) return refuse_all(group);
  if (group.sleepers.needs_waking() && group.queue.has_job()) {
    if (Lane* const lane = group.sleepers.choose_to_wake()) lane->worker->wake();
  }
  if (group.willing_to_give_way.load() != 0) wake_one_to_give_way(group);
}

void Scheduler::refuse_all(WorkerGroup& group) {
  while (closed() || group.has_no_workers.load()) {
    JobRecord* const job = group.queue.take();
    if (job == nullptr) return;
    if (!closed()) {
      const BriefLock::Guard guard(group.lock);
      set_error(*job, {ErrorCode::unavailable, group.no_workers_reason});
    }
    hand_in(*job);
  }
}

void Scheduler::wake_one_to_give_way(WorkerGroup& group) {
  const auto floor = [](const Lane& lane) { return lane.gives_way_above.load(); };
  Lane& lane = *std::ranges::min_element(group.lanes, {}, floor);
  if (!has_urgent_job(lane, floor(lane))) return;
  give_way_above(lane, Lane::never_gives_way);
  lane.worker->wake();
}

void Scheduler::give_way_above(Lane& lane, int priority) {
  if (lane.gives_way_above.load() == priority) return;
  const bool was_willing = lane.gives_way_above.exchange(priority) != Lane::never_gives_way;
  group_of(lane).willing_to_give_way += int{priority != Lane::never_gives_way} - int{was_willing};
}

void Scheduler::mark_blocking(JobRecord& job) const {
  if (!blocking_.lanes.empty()) job.worker.store(blocking_.lanes.front().index);
}

void Scheduler::push(JobRecord& job) {
  WorkerGroup& group = group_of(job);
  group.queue.push(job);
  // A fence waits for the worker's cache line. Without it, only a worker that is falling asleep at
  // this moment can miss the job.
  if (!workers_look_twice || group.sleepers.has_any()) group.queue.fence_push();
  attend(group);
}

bool Scheduler::insert(JobRecord& job, std::size_t capacity, JobQueue::End end) {
  WorkerGroup& group = group_of(job);
  if (capacity != JobQueue::unbounded) {
    capacity -= std::min(capacity, (&group == &ordinary_ ? blocking_ : ordinary_).queue.size());
  }
  const JobQueue::Inserted inserted = group.queue.insert(job, end, capacity);
  if (inserted == JobQueue::Inserted::is_full) return false;
  inserted == JobQueue::Inserted::yes ? attend(group) : hand_in(job);
  return true;
}

bool Scheduler::withdraw(JobRecord& job) {
  return WaitingJobs::withdraw(job) || group_of(job).queue.remove(job);
}

void Scheduler::reprioritize(JobRecord& job, int priority) {
  WorkerGroup& group = group_of(job);
  group.queue.set_priority(job, priority);
  if (job.state.load() == JobState::running) worker_of(job).wake();
  if (group.willing_to_give_way.load() != 0) attend(group);
}

JobRecord* Scheduler::give(Lane& lane, JobRecord* job) {
  if (job == nullptr) return nullptr;
  job->worker.store(lane.index, std::memory_order_relaxed);
  lane.held.store(lane.held.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  // Whoever finds it running tells this lane's worker to stop it. Otherwise that sees the `stop`.
  move_to(*job, JobState::running, std::memory_order_seq_cst);
  return job;
}

JobRecord* Scheduler::take(Lane& lane, double now, WhenIdle when_idle) {
  limits_.expire(now);
  WorkerGroup& group = group_of(lane);
  const bool is_busy = lane.held.load(std::memory_order_relaxed) != 0;
  JobRecord* const job =
      is_busy && group.sleepers.someone_is_free() ? nullptr : give(lane, group.queue.take());
  const auto idle = when_idle == WhenIdle::search ? Lane::State::searching : Lane::State::asleep;
  set_state(lane, job != nullptr ? Lane::State::busy : is_busy ? Lane::State::has_room : idle);
  return job;
}

bool Scheduler::has_urgent_job(const Lane& lane, std::int64_t above) {
  WorkerGroup& group = group_of(lane);
  return group.queue.has_job_above(above) && !group.sleepers.someone_is_free();
}

JobRecord* Scheduler::take_urgent(Lane& lane, double now, std::int64_t above) {
  limits_.expire(now);
  JobRecord* const job = give(lane, group_of(lane).queue.take(above));
  attend(group_of(lane));
  return job;
}

void Scheduler::begin(JobRecord& job, double now) {
  JobExtras* const extras = extras_if_any(job);
  if (job.started_at == JobRecord::never) {
    // `now` was read before the job was taken, and so perhaps before it was submitted.
    job.started_at = std::max(now, job.queued_at);
  } else if (extras != nullptr && extras->paused_at != JobRecord::never) {
    extras->paused_ms += now - std::exchange(extras->paused_at, JobRecord::never);
  }
  if (extras != nullptr) limits_.on_begin(job, now);
}

void Scheduler::pause(JobRecord& job, double now) {
  extras_of(job).paused_at = now;
  limits_.on_pause(job);
}

void Scheduler::let_go(Lane& lane, JobRecord& job, double now) {
  limits_.expire(now);
  lane.held.store(lane.held.load(std::memory_order_relaxed) - 1, std::memory_order_relaxed);
  job.ended_at = now;
}

bool Scheduler::mark_ended(JobRecord& job) {
  limits_.forget(job);
  if (closed()) tell_to_stop(job, Stop::terminated);
  mark_finished(job);
  return WaitingJobs::is_input(job);
}

bool Scheduler::post_quietly(JobRecord& job) {
  if (!job.task->is_posted) return inbox_.push(job);
  gate_.retire_posted(job);
  return false;
}

void Scheduler::post(JobRecord& job) {
  if (post_quietly(job)) inbox_.signal();
}

void Scheduler::hand_in(JobRecord& job) {
  if (mark_ended(job)) WaitingJobs::feed(job);
  post(job);
}

void Scheduler::finish(Lane& lane, JobRecord& job, double now) {
  if (finish_quietly(lane, job, now, now)) inbox_.signal();
}

bool Scheduler::finish_quietly(Lane& lane, JobRecord& job, double now, double ended_at) {
  let_go(lane, job, now);
  job.ended_at = ended_at;
  if (lane.held.load() == 0) group_of(lane).sleepers.set(lane, Lane::State::searching);
  if (mark_ended(job)) WaitingJobs::feed(job);
  return post_quietly(job);
}

JobRecord* Scheduler::finish_and_take(Lane& lane, JobRecord& job, double now) {
  let_go(lane, job, now);
  // The job that this one feeds may be the most urgent, so it gets into the queue first.
  if (mark_ended(job)) {
    group_of(lane).sleepers.set(lane, Lane::State::searching);
    WaitingJobs::feed(job);
    return post(job), nullptr;
  }
  JobRecord* const next = take(lane, now, WhenIdle::search);
  post(job);
  return next;
}

void Scheduler::requeue(Lane& lane, JobRecord& job) {
  --lane.held;
  job.started_at = JobRecord::never;
  pause(job, JobRecord::never);
  extras_of(job).paused_ms = 0;
  insert(job, JobQueue::unbounded, &ItemList::push_front);
}

void Scheduler::set_state(Lane& lane, Lane::State state) {
  group_of(lane).sleepers.set(lane, state);
  attend(group_of(lane));
}

void Scheduler::give_up(Lane& lane, const std::string& reason) {
  WorkerGroup& group = group_of(lane);
  {
    const BriefLock::Guard guard(group.lock);
    lane.given_up.store(true);
    group.no_workers_reason = reason;
    group.has_no_workers.store(
        std::ranges::all_of(group.lanes, [](const Lane& each) { return each.given_up.load(); }));
  }
  set_state(lane, Lane::State::busy);
}

void Scheduler::take_back(Lane& lane) {
  WorkerGroup& group = group_of(lane);
  const BriefLock::Guard guard(group.lock);
  lane.given_up.store(false);
  group.has_no_workers.store(false);
}

void Scheduler::count_workers(Stats& stats) const {
  for (const Lane& lane : lanes_) {
    const int held = lane.held.load();
    stats.active += static_cast<std::size_t>(held);
    if (lane.given_up.load() || lane.index >= ordinary_.lanes.size()) continue;
    ++stats.workers;
    stats.idle += held == 0 ? 1 : 0;
  }
}

void Scheduler::close() {
  closed_.store(true);
  refuse_all(ordinary_);
  refuse_all(blocking_);
}

}  // namespace offstage::detail
