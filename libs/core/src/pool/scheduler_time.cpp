// The scheduler's clockwork: deadlines, run limits, grace periods and workers' reminders.

#include <algorithm>

#include "job/settle.hpp"
#include "pool/scheduler.hpp"
#include "pool/worker.hpp"

namespace offstage::detail {
namespace {

constexpr double never_due = forever.count();

/// How long an overdue job may take to stop, when the pool has no `cancel_grace`.
constexpr double default_grace_ms = 100;

}  // namespace

void Scheduler::set_timer(JobRecord& job, double at) {
  if (at == never_due && extras_if_any(job) == nullptr) return;
  const double before = std::exchange(extras_of(job).timer_at, at);
  if (before == at) return;
  if (before != never_due) timers_.erase({before, job.id});
  if (at != never_due) timers_.emplace(std::pair(at, job.id), &job);
  timers_changed_ = true;
}

double Scheduler::grace_ms(Verdict verdict) const {
  // Killing a service would lose its state.
  if (verdict == Verdict::terminated || is_service_) return never_due;
  const bool must_end = verdict != Verdict::canceled && options_.cancel_grace == forever;
  return must_end ? default_grace_ms : options_.cancel_grace.count();
}

void Scheduler::expire(double now, Guard& guard) {
  for (auto timer = timers_.begin(); timer != timers_.end() && timer->first.first <= now;) {
    const auto [key, job] = *timer;
    if (job->place == Place::with_worker && key.first > heard_until_) {
      ++timer;
    } else {
      on_timer(*job, now, guard);
      timer = timers_.lower_bound(key);
    }
  }
}

void Scheduler::on_timer(JobRecord& job, double now, Guard& guard) {
  JobExtras& extras = extras_of(job);
  const bool is_deadline = extras.timer_at == extras.deadline_at;
  set_timer(job, never_due);
  if (job.place != Place::with_worker) {
    job.stop.store(Verdict::deadline, std::memory_order_relaxed);
    post(job, guard);
  } else if (!is_told_to_stop(job)) {
    ask_to_stop(job, is_deadline ? Verdict::deadline : Verdict::run_limit, now, guard);
    guard.push(extras.overdue_notice);
  } else if (Lane& lane = lanes_[job.worker]; lane.held.first() == &job) {
    extras.overstayed.store(true);
    lane.reminder_at = now;
  }
}

bool Scheduler::update_next_due() {
  timers_changed_ = false;
  double due = timers_.empty() ? never_due : timers_.begin()->first.first;
  for (const Lane& lane : lanes_) due = std::min(due, lane.reminder_at);
  return due < next_due_.exchange(due, std::memory_order_relaxed);
}

void Scheduler::remind(Lane& lane, double at) {
  const Guard guard(*this);
  lane.reminder_at = at;
  timers_changed_ = true;
}

void Scheduler::check_time(double now) {
  std::vector<Worker*> reminded;
  {
    const Guard guard(*this, now);
    for (Lane& lane : lanes_) {
      if (lane.reminder_at > std::min(now, heard_until_)) continue;
      lane.reminder_at = never_due;
      timers_changed_ = true;
      reminded.push_back(lane.worker);
    }
  }
  for (Worker* worker : reminded) worker->on_reminder();
}

}  // namespace offstage::detail
