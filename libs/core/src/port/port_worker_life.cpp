// How a PortWorker starts, dies, is replaced and ends.

#include <algorithm>
#include <stdexcept>

#include "job/settle.hpp"
#include "pool/scheduler.hpp"
#include "pool/time_limits.hpp"
#include "port/port_worker.hpp"

namespace offstage::detail {
namespace {

constexpr int most_failed_starts = 5;
constexpr double first_back_off_ms = 10;
constexpr double longest_back_off_ms = 1000;

/// A lone death is mended at once. After that the wait doubles, until a job succeeds.
double back_off_ms(int deaths_in_a_row) {
  if (deaths_in_a_row <= 1) return 0;
  return std::min(first_back_off_ms * (1 << std::min(deaths_in_a_row - 2, 16)),
                  longest_back_off_ms);
}

}  // namespace

std::string PortWorker::name() const { return "worker " + std::to_string(resources_.lane.index); }

void PortWorker::start() {
  const std::scoped_lock lock(mutex_);
  start_port();
}

void PortWorker::remind_in(double delay_ms) {
  reminder_at_ = resources_.environment.now() + delay_ms;
  resources_.limits.remind(resources_.lane, reminder_at_);
}

void PortWorker::start_port() {
  state_ = State::starting;
  was_ready_ = false;
  ledger_ = SharedLedger(resources_.options.shared_cache_bytes);
  const double now = resources_.environment.now();
  if (failed_starts_ == 0 || !traits_.downloads_workers)
    start_by_ = now + resources_.options.start_limit.count();
  remind_in(start_by_ - now);
  starting_thread_.store(std::this_thread::get_id());
  port_->start(*this);
  starting_thread_.store({});
}

void PortWorker::on_ready(const envelope::Ready& ready) {
  if (ready.protocol != envelope::protocol) {
    return condemn("it speaks protocol " + std::to_string(ready.protocol) + " and this pool " +
                   std::to_string(envelope::protocol));
  }
  state_ = State::ready;
  was_ready_ = true;
  known_.clear();
  last_task_ = nullptr;
  for (const std::string& task : ready.stepped)
    known_[task].has_steps = resources_.rules.follows_priorities;
  send_ahead_ = resources_.options.send_ahead;
  // A job is sent ahead unasked only if it can be got back in time.
  if (!send_ahead_ && !ready.recalls) send_ahead_ = 0;
  failed_starts_ = 0;
  short_since_.reset();
  if (std::exchange(is_given_up_, false)) resources_.scheduler.take_back(resources_.lane);
  remind_in(forever.count());
  resources_.environment.info(describe_ready(resources_.lane.index, ready.tasks));
}

void PortWorker::on_reminder() {
  const std::scoped_lock lock(mutex_);
  // Things may have moved on while the reminder was on its way.
  const bool is_due = resources_.environment.now() >= reminder_at_;
  if (state_ == State::ready && !flights_.empty() && extras_of(*flights_.front().job).overstayed) {
    deaths_since_reply_ = 0;
    condemn("it was killed, since the job would not stop");
  } else if (state_ == State::ready) {
    recall_late_jobs();
    watch_for_silence(is_due);
  } else if (state_ == State::starting && is_due) {
    if (traits_.downloads_workers) failed_starts_ = most_failed_starts - 1;
    condemn(traits_.downloads_workers ? "" : "it was not ready within the start limit");
  } else if (state_ == State::dead && is_due) {
    start_port();
  }
}

void PortWorker::stand_down() {
  resources_.scheduler.give_way_above(resources_.lane, Lane::never_gives_way);
  resources_.scheduler.set_state(resources_.lane, Lane::State::busy);
}

void PortWorker::condemn(std::string reason) {
  state_ = State::dying;
  condemned_for_ = std::move(reason);
  stand_down();
  port_->kill();
}

void PortWorker::rescue_flights(const std::string& reason) {
  overtaker_ = nullptr;
  stand_down();
  const bool is_blame_unknown = std::exchange(is_blame_unknown_, false) && flights_.size() > 1 &&
                                !extras_of(*flights_.front().job).is_suspect;
  // Last first, since each goes to the head of the queue.
  while (!flights_.empty()) {
    JobRecord& job = *flights_.back().job;
    const bool is_to_blame = flights_.size() == 1 && !is_blame_unknown;
    extras_of(job).is_suspect |= is_blame_unknown;
    if (flights_.back().request && (!is_to_blame || extras_of(job).retries-- > 0)) {
      requeue(flights_.end() - 1);
    } else {
      const std::string message = std::string(job.task->name) + ": its worker died: " + reason;
      finish(flights_.end() - 1, Error{ErrorCode::worker_died, message});
    }
  }
  stand_down();
}

void PortWorker::on_death(std::string reason) {
  const auto lock = lock_for_port();
  if (std::exchange(state_, State::dead) == State::dying && !condemned_for_.empty())
    reason = condemned_for_;
  outgoing_.clear();
  taken_ = 0;
  if (resources_.scheduler.closed()) return;
  if (std::exchange(has_reported_shortage_, false)) return wait_out_shortage(reason);

  const std::string during = flights_.empty() || (is_blame_unknown_ && flights_.size() > 1)
                                 ? ""
                                 : " in " + std::string(flights_.front().job->task->name);
  resources_.environment.warn(name() + (was_ready_ ? " died" + during : " did not start") + ": " +
                              reason);
  const bool has_lost_state = was_ready_ && !resources_.rules.replaces_workers;
  if (has_lost_state || (!was_ready_ && ++failed_starts_ == most_failed_starts)) {
    remind_in(forever.count());
    give_up((has_lost_state ? "the service died: " : "no worker could start: ") + reason);
  } else {
    remind_in(back_off_ms(++deaths_since_reply_));
  }
  rescue_flights(reason);
}

void PortWorker::on_shortage(std::string reason) {
  {
    const auto lock = lock_for_port();
    has_reported_shortage_ = state_ == State::starting;
  }
  on_death(std::move(reason));
}

void PortWorker::on_lost_replies(std::string reason) {
  {
    const auto lock = lock_for_port();
    is_blame_unknown_ = state_ == State::ready;
  }
  on_death(std::move(reason));
}

void PortWorker::wait_out_shortage(const std::string& reason) {
  const double now = resources_.environment.now();
  if (!short_since_) {
    short_since_ = now;
    resources_.environment.warn(name() + " cannot start yet: " + reason);
  }
  // Jobs wait for as long as they would for a slow start. Then they fail, until it can start.
  if (now - *short_since_ >= resources_.options.start_limit.count()) {
    give_up("no worker could start: " + reason);
  }
  remind_in(shortage_retry_ms);
}

void PortWorker::give_up(const std::string& reason) {
  if (!std::exchange(is_given_up_, true)) resources_.environment.warn(name() + " is given up");
  resources_.scheduler.give_up(resources_.lane, reason);
}

void PortWorker::terminate(Milliseconds grace) {
  port_->terminate(grace);
  const std::scoped_lock lock(mutex_);
  if (state_ != State::dead && !flights_.empty()) {
    resources_.environment.warn(name() + " was ended by force in " +
                                std::string(flights_.front().job->task->name));
  }
  while (!flights_.empty()) finish(flights_.end() - 1, std::nullopt);
}

namespace {

class PortWorkers final : public WorkerFactory {
 public:
  using Make = std::function<std::unique_ptr<Port>(const WorkerResources&)>;
  PortWorkers(Make make, PortTraits traits) : make_(std::move(make)), traits_(traits) {}

  std::unique_ptr<Worker> make(const WorkerResources& resources) const override {
    std::unique_ptr<Port> port = make_(resources);
    if (!port) throw std::invalid_argument("offstage::Pool: a worker was given no port");
    return std::make_unique<PortWorker>(resources, std::move(port), traits_);
  }
  bool runs_in_pump() const override { return traits_.runs_in_pump; }

 private:
  Make make_;
  PortTraits traits_;
};

}  // namespace

Workers port_workers(PortWorkers::Make make, PortTraits traits) {
  return std::make_shared<PortWorkers>(std::move(make), traits);
}

}  // namespace offstage::detail

offstage::Workers offstage::ports(std::function<std::unique_ptr<Port>(int index)> make) {
  return detail::port_workers(
      [make = std::move(make)](const detail::WorkerResources& resources) {
        return make(resources.lane.index);
      },
      {});
}
