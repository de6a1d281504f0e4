// How many jobs a PortWorker sends to a worker that is busy, and how it gets them back.

#include <algorithm>
#include <ranges>

#include "pool/scheduler.hpp"
#include "port/port_worker.hpp"

namespace offstage::detail {
namespace {

/// Silence is counted in looks and not in time, since this process may have been the frozen one.
constexpr double look_each_ms = 100;
constexpr int most_silent_looks = 20;

bool is_suspect(const JobRecord& job) {
  const JobExtras* const extras = extras_if_any(job);
  return extras != nullptr && extras->is_suspect;
}

}  // namespace

void PortWorker::set_weight(Flight& flight, int weight) {
  // A service's jobs are so many that their sum could overflow, and it is never used.
  if (!send_ahead_) load_ += weight - std::exchange(flight.weight, weight);
}

bool PortWorker::may_follow(int weight) const {
  return send_ahead_ || (weight::is_light(weight) && load_ + weight <= weight::budget);
}

JobRecord* PortWorker::take_job(double now) {
  Scheduler& scheduler = resources_.scheduler;
  if (flights_.empty()) {
    is_draining_ = false;
    return scheduler.take(resources_.lane, now, Scheduler::WhenIdle::sleep);
  }
  // The next job is most likely to weigh what the last did.
  const bool has_room =
      send_ahead_ ? std::ssize(flights_) <= *send_ahead_ : may_follow(flights_.back().weight);
  if (is_draining_ || !has_room || is_suspect(*flights_.front().job)) {
    // It may have said that it had room, and must not be woken in place of one that has.
    if (resources_.lane.state.load() != Lane::State::busy)
      scheduler.set_state(resources_.lane, Lane::State::busy);
    return nullptr;
  }
  JobRecord* const job = scheduler.take(resources_.lane, now, Scheduler::WhenIdle::sleep);
  if (job == nullptr || (may_follow(known(*job->task).estimate.get()) && !is_suspect(*job)))
    return job;
  // The queue cannot be looked into without taking from it.
  is_draining_ = true;
  scheduler.requeue(resources_.lane, *job);
  return nullptr;
}

bool PortWorker::must_keep(const Flight& flight, const Payload& request) const {
  if (!resources_.rules.replaces_workers) return false;
  const JobExtras* const extras = extras_if_any(*flight.job);
  if (flights_.size() > 1 || (extras != nullptr && extras->retries > 0)) return true;
  // A copy of a JavaScript object would be a clone.
  if (std::ranges::any_of(request.attachments, AttachmentAccess::external)) return false;
  // It is not to blame for a death once it has given way, or if the job behind it destroys its
  // reply.
  const bool may_be_followed = send_ahead_ ? *send_ahead_ > 0 : weight::is_light(flight.weight);
  return flight.task->has_steps || may_be_followed;
}

void PortWorker::watch(Flight& flight, double now) {
  if (send_ahead_ || flights_.size() == 1) return;
  flight.recall_at = now + weight::longest_wait_ms;
  if (reminder_at_ > flight.recall_at) remind_in(weight::longest_wait_ms);
}

void PortWorker::recall_late_jobs() {
  reminder_at_ = forever.count();
  if (flights_.size() < 2) return;
  const auto waiting = flights_ | std::views::drop(1);
  const double first_at = std::ranges::min_element(waiting, {}, &Flight::recall_at)->recall_at;
  const double delay = first_at - resources_.environment.now();
  if (first_at == forever.count()) return;
  if (delay > 0) return remind_in(delay);

  // Last first, since each goes to the head of the queue.
  for (Flight& flight : waiting | std::views::reverse) {
    if (std::exchange(flight.recall_at, forever.count()) == forever.count()) continue;
    flight.is_recalled = true;
    outgoing_.push_back({envelope::write(envelope::Recall{flight.id})});
  }
  is_draining_ = true;
  silent_looks_ = 0;
  port_->notify();
}

void PortWorker::watch_for_silence(bool is_due) {
  if (traits_.is_deaf_in_jobs || std::ranges::none_of(flights_, &Flight::is_recalled)) return;
  if (is_due && ++silent_looks_ > most_silent_looks) return requeue_recalled();
  if (reminder_at_ == forever.count()) remind_in(look_each_ms);
}

void PortWorker::requeue_recalled() {
  for (auto place = std::ssize(flights_) - 1; place > 0; --place) {
    if (flights_[place].is_recalled) requeue(flights_.begin() + place);
  }
}

void PortWorker::on_stall() {
  const auto lock = lock_for_port();
  // A recall that has yet to leave says nothing of what the worker will do.
  if (state_ == State::ready && outgoing_.empty()) requeue_recalled();
}

}  // namespace offstage::detail
