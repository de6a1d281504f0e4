#include "pool/time_limits.hpp"

#include <algorithm>

#include "job/settle.hpp"
#include "pool/scheduler.hpp"
#include "pool/worker.hpp"

namespace offstage::detail {
namespace {

constexpr double never_due = forever.count();

}  // namespace

/// The calls that a timer leads to, which must not be made under the lock.
struct TimeLimits::Aftermath {
  JobRecord* withdrawn = nullptr;
  Worker* told_to_stop = nullptr;
  bool signals_inbox = false;
};

TimeLimits::TimeLimits(Scheduler& scheduler, InboxCore& inbox, const Environment& environment,
                       GracePeriod grace, std::size_t lanes, bool has_alarm)
    : scheduler_(scheduler),
      inbox_(inbox),
      environment_(environment),
      grace_(grace),
      alarm_(has_alarm ? make_alarm([this] { return on_alarm(); }) : nullptr),
      reminders_(lanes, never_due) {
  if (alarm_ && alarm_->shares_the_owners_thread()) heard_until_ = last_alarm_at_;
}

void TimeLimits::make_timer(JobRecord& job) {
  if (is_timed(job)) return;
  JobTimer::Schedule one{{{}, &job}};
  extras_of(job).timer.entry = one.extract(one.begin());
  extras_of(job).is_timed.store(true);
}

/// Holds the lock. On leaving it publishes `next_due_`, and sets the alarm if that came nearer.
class OFFSTAGE_LOCKING(scoped_lockable) TimeLimits::Change {
 public:
  explicit Change(TimeLimits& limits) OFFSTAGE_LOCKING(acquire_capability(limits.lock_))
      : limits_(limits) {
    limits.lock_.lock();
  }
  Change(const Change&) = delete;
  Change& operator=(const Change&) = delete;

  ~Change() OFFSTAGE_LOCKING(release_capability()) OFFSTAGE_LOCKING(no_thread_safety_analysis) {
    double due = std::ranges::min(limits_.reminders_);
    if (!limits_.schedule_.empty()) due = std::min(due, limits_.schedule_.begin()->first.first);
    const bool is_sooner = due < limits_.next_due_.exchange(due);
    limits_.lock_.unlock();
    if (!is_sooner || !limits_.alarm_) return;
    limits_.alarm_->rearm();
    if (!limits_.alarm_->is_running()) limits_.inbox_.request_turn();
  }

 private:
  TimeLimits& limits_;
};

void TimeLimits::schedule(JobRecord& job) {
  JobTimer& timer = extras_of(job).timer;
  if (timer.due_at != never_due) timer.entry = schedule_.extract({timer.due_at, job.id});
  timer.due_at = std::min({timer.deadline_at, timer.run_ends_at, timer.kill_at});
  if (timer.due_at == never_due) return;
  timer.entry.key() = {timer.due_at, job.id};
  schedule_.insert(std::move(timer.entry));
}

void TimeLimits::watch(JobRecord& job, const JobOptions& options) {
  if (!(options.deadline < forever) && !(options.run_limit < forever)) return;
  make_timer(job);
  JobTimer& timer = extras_of(job).timer;
  if (options.run_limit < forever) timer.run_limit_ms = options.run_limit.count();
  if (!(options.deadline < forever)) return;
  const Change change(*this);
  timer.deadline_at = job.queued_at + options.deadline.count();
  schedule(job);
}

void TimeLimits::on_begin(JobRecord& job, double now) {
  if (!is_timed(job)) return;
  JobExtras& extras = extras_of(job);
  const Change change(*this);
  const Stop stop = stop_of(job);
  const double grace = stop == Stop::canceled ? grace_.after_cancel_ms : grace_.after_limit_ms;
  extras.timer.run_ends_at = job.started_at + extras.paused_ms + extras.timer.run_limit_ms;
  extras.timer.kill_at = stop == Stop::none ? never_due : now + grace;
  extras.overstayed.store(false);
  schedule(job);
}

void TimeLimits::on_pause(JobRecord& job) {
  if (!is_timed(job)) return;
  const Change change(*this);
  extras_of(job).timer.run_ends_at = never_due;
  schedule(job);
}

void TimeLimits::on_cancel(JobRecord& job) {
  if (grace_.after_cancel_ms == never_due) return;
  make_timer(job);
  const double at = environment_.now() + grace_.after_cancel_ms;
  JobTimer& timer = extras_of(job).timer;
  const Change change(*this);
  timer.kill_at = std::min(timer.kill_at, at);
  schedule(job);
}

void TimeLimits::unschedule(JobRecord& job) {
  JobTimer& timer = extras_of(job).timer;
  const Change change(*this);
  timer.deadline_at = timer.run_ends_at = timer.kill_at = never_due;
  schedule(job);
}

void TimeLimits::remind(const Lane& lane, double at) {
  const Change change(*this);
  reminders_[lane.index] = at;
}

TimeLimits::Aftermath TimeLimits::on_due(JobRecord& job, double now) {
  JobExtras& extras = extras_of(job);
  JobTimer& timer = extras.timer;
  Aftermath then;
  if (timer.due_at == timer.kill_at) {
    timer.kill_at = never_due;
    extras.overstayed.store(true);
    reminders_[job.worker.load()] = std::min(reminders_[job.worker.load()], now);
  } else {
    const bool is_news =
        tell_to_stop(job, timer.due_at == timer.deadline_at ? Stop::deadline : Stop::run_limit);
    // A job's own limits still bound how long a cancelled job may keep its worker.
    timer.kill_at = std::min(timer.kill_at, (is_news ? now : timer.due_at) + grace_.after_limit_ms);
    timer.deadline_at = timer.run_ends_at = never_due;
    if (is_news && scheduler_.withdraw(job)) {
      then.withdrawn = &job;
    } else if (is_news && job.state.load() == JobState::running) {
      then = {nullptr, &scheduler_.worker_of(job), inbox_.push(extras.overdue_notice)};
    }
  }
  schedule(job);
  return then;
}

void TimeLimits::expire_due(double now) {
  for (std::pair<double, JobId> from{-never_due, 0};;) {
    Aftermath then;
    {
      const Change change(*this);
      const auto next = schedule_.lower_bound(from);
      if (next == schedule_.end() || next->first.first > now) return;
      from = next->first;
      if (from.first > heard_until_ && next->second->state.load() == JobState::running) {
        ++from.second;
        continue;
      }
      then = on_due(*next->second, now);
    }
    if (then.withdrawn != nullptr) scheduler_.hand_in(*then.withdrawn);
    if (then.told_to_stop != nullptr) then.told_to_stop->on_stop();
    if (then.signals_inbox) inbox_.signal();
  }
}

void TimeLimits::check(double now) {
  expire(now);
  for (const Lane& lane : scheduler_.lanes()) {
    {
      const Change change(*this);
      if (reminders_[lane.index] > std::min(now, heard_until_)) continue;
      reminders_[lane.index] = never_due;
    }
    lane.worker->on_reminder();
  }
}

Milliseconds TimeLimits::on_alarm() {
  const double now = environment_.now();
  if (alarm_->shares_the_owners_thread()) heard_until_ = std::exchange(last_alarm_at_, now);
  if (now >= next_due_.load()) check(now);
  return Milliseconds(next_due_.load() - environment_.now());
}

bool TimeLimits::take_turn() {
  if (next_due_.load(std::memory_order_relaxed) == never_due) return false;
  if (alarm_ && !alarm_->is_running()) alarm_->rearm();
  const double now = environment_.now();
  if (now < next_due_.load()) return false;
  check(now);
  if (!alarm_ || environment_.now() < next_due_.load()) return true;
  alarm_->rearm();
  return false;
}

double TimeLimits::turn_at() const {
  return alarm_ && alarm_->is_running() ? never_due : next_due_.load();
}

void TimeLimits::stop() {
  if (alarm_) alarm_->stop();
}

}  // namespace offstage::detail
