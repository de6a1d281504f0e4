#include "pool/scheduler.hpp"

#include <algorithm>

#include "job/settle.hpp"
#include "offstage/detail/join.hpp"
#include "pool/worker.hpp"

namespace offstage::detail {

Scheduler::Guard::~Guard() {
  Lane* const sleeper = scheduler_.lane_to_wake(*this);
  const bool due_sooner = scheduler_.timers_changed_ && scheduler_.update_next_due();
  scheduler_.lock_.unlock();

  if (sleeper != nullptr) sleeper->worker->wake();
  if (visit_lanes_) {
    for (Lane& lane : scheduler_.lanes_) {
      if (lane.stop_due.exchange(false)) lane.worker->on_stop();
    }
  }
  if (due_sooner && scheduler_.alarm_ != nullptr) {
    scheduler_.alarm_->rearm();
    if (!scheduler_.alarm_->is_running()) scheduler_.inbox_.request_turn();
  }
  if (signal_inbox_) scheduler_.inbox_.signal();
}

Scheduler::Scheduler(const PoolOptions& options, const Environment& environment, InboxCore& inbox,
                     Alarm* alarm, bool is_service)
    : options_(options),
      environment_(environment),
      inbox_(inbox),
      alarm_(alarm),
      is_service_(is_service),
      roster_(options.workers),
      lanes_(options.workers) {
  for (Lane& lane : lanes_) lane.index = static_cast<std::uint16_t>(&lane - lanes_.data());
}

Lane* Scheduler::lane_to_wake(Guard& guard) {
  const bool needed = roster_.needs_waking() || no_workers_reason_;
  if (needs_attention_.load(std::memory_order_relaxed) != needed) {
    needs_attention_.store(needed);
    if (needed) intake_.end_burst();
  }
  if (!needed) return nullptr;

  // The owner may have pushed just before the store above.
  drain_intake();
  while (no_workers_reason_ && !queue_.empty()) {
    JobRecord& job = queue_.front();
    set_error(job, {ErrorCode::unavailable, *no_workers_reason_});
    post(job, guard);
  }
  if (queue_.empty()) return nullptr;
  Lane& lane = roster_.choose_to_wake();
  needs_attention_.store(roster_.needs_waking());
  return &lane;
}

void Scheduler::attend() { const Guard guard(*this); }

void Scheduler::push_when_full(JobRecord& job) {
  const Guard guard(*this);
  drain_intake();
  intake_.push(job);
}

bool Scheduler::push_locked(JobRecord& job) {
  const Guard guard(*this);
  if (queued() >= options_.capacity) return false;
  drain_intake();
  enqueue(job, &JobQueue::push_back);
  return true;
}

void Scheduler::enqueue(JobRecord& job, void (JobQueue::*put)(JobRecord&)) {
  job.place = Place::queued;
  (queue_.*put)(job);
  add_to_depth(1);
  if (const JobExtras* extras = extras_if_any(job)) set_timer(job, extras->deadline_at);
}

void Scheduler::take_out(JobRecord& job) {
  if (job.place == Place::queued) {
    queue_.remove(job);
    add_to_depth(-1);
  } else {
    ParcelList::unlink(job);
    extras_of(job).join->waiting = nullptr;
  }
  job.place = Place::nowhere;
  if (!timers_.empty()) set_timer(job, forever.count());
}

void Scheduler::post(JobRecord& job, Guard& guard) {
  take_out(job);
  guard.push(job);
}

bool Scheduler::withdraw(JobRecord& job) {
  const double now = options_.cancel_grace < forever ? environment_.now() : 0;
  Guard guard(*this);
  drain_intake();
  switch (job.place) {
    case Place::queued:
    case Place::held_back:
      take_out(job);
      return true;
    case Place::being_built:
      job.stop.store(Verdict::canceled, std::memory_order_relaxed);
      break;
    case Place::with_worker:
      ask_to_stop(job, Verdict::canceled, now, guard);
      break;
    case Place::nowhere:
      break;
  }
  return false;
}

void Scheduler::ask_to_stop(JobRecord& job, Verdict verdict, double now, Guard& guard) {
  if (is_told_to_stop(job)) return;
  job.stop.store(verdict, std::memory_order_relaxed);
  guard.tell_of_stop(lanes_[job.worker]);
  // A job's own limits still bound how long a cancelled job may keep its worker.
  const JobExtras* extras = extras_if_any(job);
  const double limit = extras != nullptr ? extras->timer_at : forever.count();
  set_timer(job, std::min(now + grace_ms(verdict), limit + grace_ms(Verdict::run_limit)));
}

void Scheduler::reprioritize(JobRecord& job, int priority) {
  const Guard guard(*this);
  drain_intake();
  if (job.priority == priority) return;
  const bool is_queued = job.place == Place::queued;
  if (is_queued) queue_.remove(job);
  job.priority = priority;
  if (is_queued) queue_.push_back(job);
}

JobRecord* Scheduler::give_job(Lane& lane, double now, Otherwise otherwise) {
  drain_intake();
  const bool is_busy = lane.held_count != 0;
  if (queue_.empty() || (is_busy && roster_.someone_is_free())) {
    const auto idle = otherwise == Otherwise::search ? Lane::State::searching : Lane::State::asleep;
    roster_.set(lane, is_busy ? Lane::State::has_room : idle);
    return nullptr;
  }
  JobRecord& job = queue_.front();
  queue_.remove(job);
  add_to_depth(-1);
  taken_.store(taken() + 1, std::memory_order_relaxed);
  lane.follows_senior = last_taker_ < lane.index;
  if (last_taker_ != lane.index) last_taker_ = lane.index;
  roster_.set(lane, Lane::State::unavailable);
  job.place = Place::with_worker;
  job.worker = lane.index;
  lane.held.push_back(job);
  ++lane.held_count;
  if (!is_busy || is_service_) begin(job, now);
  return &job;
}

void Scheduler::begin(JobRecord& job, double now) {
  // `now` was read before the lock was taken, and so perhaps before the job was submitted.
  job.started_at = std::max(now, job.queued_at);
  const JobExtras* extras = extras_if_any(job);
  if (extras == nullptr) return;
  const Verdict stop = job.stop.load(std::memory_order_relaxed);
  const double limit = std::min(extras->deadline_at, job.started_at + extras->run_limit_ms);
  set_timer(job, stop == Verdict::none ? limit : job.started_at + grace_ms(stop));
}

bool Scheduler::let_go(Lane& lane, JobRecord& job, double now) {
  ParcelList::unlink(job);
  --lane.held_count;
  job.place = Place::nowhere;
  job.ended_at = now;
  if (!timers_.empty()) set_timer(job, forever.count());
  JobRecord* const next = as_job(lane.held.first());
  if (next != nullptr && next->started_at == JobRecord::never) begin(*next, now);
  const JobExtras* extras = extras_if_any(job);
  return extras != nullptr && extras->feeds;
}

JobRecord* Scheduler::take(Lane& lane, double now, Otherwise otherwise) {
  const Guard guard(*this, now);
  return give_job(lane, now, otherwise);
}

void Scheduler::finish(Lane& lane, JobRecord& job, double now) {
  {
    Guard guard(*this, now);
    const bool feeds = let_go(lane, job, now);
    if (lane.held_count == 0) roster_.set(lane, Lane::State::searching);
    if (!feeds) return guard.push(job);
  }
  feed_and_post(job);
}

JobRecord* Scheduler::finish_and_take(Lane& lane, JobRecord& job, double now) {
  JobRecord* next = nullptr;
  bool feeds = false;
  {
    const Guard guard(*this, now);
    feeds = let_go(lane, job, now);
    // The job that this one feeds may be the most urgent, so it gets into the queue first.
    if (feeds) roster_.set(lane, Lane::State::searching);
    if (!feeds) next = give_job(lane, now, Otherwise::search);
  }
  feeds ? feed_and_post(job) : inbox_.post(job);
  return next;
}

void Scheduler::requeue(Lane& lane, JobRecord& job, double now) {
  Guard guard(*this, now);
  let_go(lane, job, now);
  if (is_told_to_stop(job)) return guard.push(job);
  job.started_at = JobRecord::never;
  enqueue(job, &JobQueue::push_front);
}

void Scheduler::rest(Lane& lane) {
  const Guard guard(*this);
  roster_.set(lane, Lane::State::asleep);
}

void Scheduler::stand_down(Lane& lane) {
  const Guard guard(*this);
  roster_.set(lane, Lane::State::unavailable);
}

void Scheduler::give_up(Lane& lane, const std::string& reason) {
  const Guard guard(*this);
  roster_.set(lane, Lane::State::unavailable);
  lane.given_up = true;
  if (std::ranges::all_of(lanes_, &Lane::given_up)) no_workers_reason_ = reason;
}

void Scheduler::take_back(Lane& lane) {
  const Guard guard(*this);
  lane.given_up = false;
  no_workers_reason_.reset();
}

void Scheduler::count_workers(Stats& stats) {
  const Guard guard(*this);
  for (const Lane& lane : lanes_) {
    if (lane.given_up) continue;
    ++stats.workers;
    stats.idle += lane.held_count == 0 ? 1 : 0;
    stats.active += lane.held_count;
  }
}

bool Scheduler::has_workers() {
  const Guard guard(*this);
  return !no_workers_reason_;
}

void Scheduler::close() {
  Guard guard(*this);
  closed_.store(true);
  drain_intake();
  for (Lane& lane : lanes_) {
    for (Parcel* job = lane.held.first(); job != nullptr; job = lane.held.after(*job)) {
      ask_to_stop(*as_job(job), Verdict::terminated, 0, guard);
    }
  }
  while (!queue_.empty() || !held_back_.empty()) {
    JobRecord& job = queue_.empty() ? *as_job(held_back_.first()) : queue_.front();
    job.stop.store(Verdict::terminated, std::memory_order_relaxed);
    post(job, guard);
  }
}

}  // namespace offstage::detail
