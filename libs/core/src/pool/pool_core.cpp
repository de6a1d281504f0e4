#include "pool/pool_core.hpp"

#include "job/settle.hpp"
#include "offstage/detail/join.hpp"
#include "offstage/detail/relay.hpp"

namespace offstage::detail {
namespace {

/// How long all of a pool's workers together may take to end by themselves.
constexpr double shutdown_grace_ms = 500;

}  // namespace

PoolCore::PoolCore(const WorkerFactory& factory, const Inbox& inbox, PoolOptions options,
                   bool is_service)
    : JobHome(InboxAccess::core(inbox)),
      public_inbox_(inbox),
      options_(std::move(options)),
      is_service_(is_service),
      // Limits and back-off need time to pass even where timings are switched off.
      environment_{options_.clock ? options_.clock : steady_milliseconds, options_.log},
      link_(*this, environment_),
      alarm_(factory.runs_in_pump() ? nullptr : make_alarm([this] { return on_alarm(); })),
      scheduler_(options_, environment_, JobHome::inbox(), alarm_.get(), is_service),
      tally_(options_.clock != nullptr) {
  if (alarm_ && alarm_->shares_the_owners_thread()) scheduler_.set_heard_until(last_alarm_at_);
  if (options_.trace == nullptr) return;
  trace_ = TraceAccess::log(*options_.trace);
  number_in_trace_ = trace_->add_pool(options_.workers, is_service);
}

void PoolCore::start(const WorkerFactory& factory) {
  // If one cannot be made, the rest must not be told to stop, since they never started.
  std::vector<std::unique_ptr<Worker>> made;
  for (Lane& lane : scheduler_.lanes()) {
    made.push_back(factory.make({lane, scheduler_, inbox(), environment_, options_, link_,
                                 is_service_, poll_at_, fork_board_}));
    lane.worker = made.back().get();
  }
  workers_ = std::move(made);
  inbox().add_turn_taker(*this);
  for (const auto& worker : workers_) worker->start();
}

bool PoolCore::stamp(JobRecord& job, const JobOptions& options) {
  job.priority = options.priority;
  job.queued_at = environment_.now();
  // Without a gate no other thread counts, and a plain increment saves a locked instruction.
  if (gate_) {
    job.id = last_id_.fetch_add(1) + 1;
  } else {
    job.id = last_id_.load(std::memory_order_relaxed) + 1;
    last_id_.store(job.id, std::memory_order_relaxed);
  }
  if (options.retries > 0) extras_of(job).retries = options.retries;
  const bool has_deadline = options.deadline < forever;
  const bool has_run_limit = options.run_limit < forever;
  if (has_deadline) extras_of(job).deadline_at = job.queued_at + options.deadline.count();
  if (has_run_limit) extras_of(job).run_limit_ms = options.run_limit.count();
  return has_deadline || has_run_limit;
}

JobHandle PoolCore::submit(Draft draft, const JobOptions& options) {
  JobRecord& job = *draft;
  if (!options.key.empty()) keys_.assign(options.key, job);
  const bool has_time_limit = stamp(job, options);
  const bool has_capacity = options_.capacity != std::numeric_limits<std::size_t>::max();
  ++job.references;
  if (terminated()) {
    job.verdict = Verdict::terminated;
  } else if (has_time_limit || (has_capacity && gate_)) {
    if (!scheduler_.push_locked(job)) job.verdict = Verdict::queue_full;
  } else if (has_capacity && scheduler_.queued() >= options_.capacity) {
    job.verdict = Verdict::queue_full;
  } else {
    scheduler_.push(job);
  }
  if (job.verdict != Verdict::none) return_now(job);
  return draft;
}

JobHandle PoolCore::submit_after(const TaskInfo& task, const std::shared_ptr<Join>& join,
                                 std::span<JobHandle> inputs, const JobOptions& options) {
  JobHandle job = make_job(task);
  keys_.assign(options.key, *job);
  stamp(*job, options);
  ++job->references;
  join->missing = inputs.size();
  if (terminated()) {
    job->verdict = Verdict::terminated;
    return_now(*job);
  } else {
    scheduler_.hold_back(*job, join);
  }
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    adopt(*job, share(*inputs[index]), index);
    if (inputs[index]->home == this) scheduler_.connect(*inputs[index], join, index);
    inputs[index] = {};
  }
  return job;
}

void PoolCore::on_child(JobRecord& parent, JobRecord& child, std::size_t index) {
  if (succeeded(child)) {
    const auto join = extras_of(parent).join;
    return scheduler_.feed(child, *join, index);
  }
  if (parent.verdict != Verdict::none) return;
  // Only a cancel can overtake an input that has fed the job, which a worker may then hold.
  if (error_code_of(child) == ErrorCode::canceled) parent.verdict = Verdict::canceled;
  if (scheduler_.withdraw(parent)) fail_relay(parent, take_error(child));
}

void PoolCore::on_return(JobRecord& job) {
  const bool is_event = job.id == 0;
  if (is_event) return;
  tally_.add(job);
  if (trace_) trace_->add(number_in_trace_, job, environment_.now());
}

void PoolCore::interrupt() {
  inbox().expect_owner();
  link_.interrupted_through.store(last_id_.load());
  for (const auto& worker : workers_) worker->wake();
}

Result<JobId> PoolCore::submit_foreign(Draft& draft, const JobOptions& options) {
  JobRecord& job = *draft;
  job.home = this;
  stamp(job, options);
  const JobId id = job.id;
  if (scheduler_.push_locked(job)) {
    draft.forget();
    return id;
  }
  job.home = nullptr;
  // A `drain` may already be waiting for this job.
  foreign_refusals_.fetch_add(1);
  inbox().request_turn();
  return Unexpected(error_for(Verdict::queue_full, job));
}

const std::shared_ptr<Gate>& PoolCore::gate() {
  if (!gate_) {
    gate_ = std::make_shared<Gate>();
    if (!terminated()) gate_->pool = this;
  }
  return gate_;
}

Stats PoolCore::stats() {
  Stats stats{.queued = queued()};
  scheduler_.count_workers(stats);
  tally_.fill_in(stats);
  return stats;
}

Milliseconds PoolCore::on_alarm() {
  const double now = environment_.now();
  if (alarm_->shares_the_owners_thread()) {
    scheduler_.set_heard_until(std::exchange(last_alarm_at_, now));
  }
  scheduler_.check_time(now);
  return Milliseconds(scheduler_.next_due() - environment_.now());
}

bool PoolCore::has_come(double moment) const {
  return moment < forever.count() && (moment == -forever.count() || environment_.now() >= moment);
}

Polled PoolCore::take_turn() {
  if (alarm_ && !alarm_->is_running() && scheduler_.next_due() < forever.count()) alarm_->rearm();
  if (has_come(scheduler_.next_due())) {
    scheduler_.check_time(environment_.now());
    if (!alarm_ || !has_come(scheduler_.next_due())) return Polled::worked;
    alarm_->rearm();
  }
  Polled most = Polled::idle;
  if (has_come(poll_at_.load())) {
    poll_at_.store(forever.count());
    for (const auto& worker : workers_) most = std::max(most, worker->poll());
  }
  return most;
}

Milliseconds PoolCore::time_to_turn() {
  const bool has_alarm = alarm_ && alarm_->is_running();
  const double at = std::min(poll_at_.load(), has_alarm ? forever.count() : scheduler_.next_due());
  return at == forever.count() ? forever : Milliseconds(at - environment_.now());
}

void PoolCore::stop_workers() {
  if (gate_) {
    const std::scoped_lock lock(gate_->mutex);
    gate_->pool = nullptr;
  }
  inbox().remove_turn_taker(*this);
  if (alarm_) alarm_->stop();
  scheduler_.close();
  for (const auto& worker : workers_) worker->wake();
  const double give_up_at = steady_milliseconds() + shutdown_grace_ms;
  for (const auto& worker : workers_) {
    worker->terminate(Milliseconds(std::max(give_up_at - steady_milliseconds(), 0.0)));
  }
  workers_.clear();
}

void PoolCore::terminate() {
  const Retained<JobHome> alive(*this);
  if (!terminated()) stop_workers();
  inbox().flush(*this);
}

void PoolCore::close() {
  is_closed = true;
  terminate();
  link_.unsubscribe_all();
  public_inbox_.reset();
  release();
}

}  // namespace offstage::detail
