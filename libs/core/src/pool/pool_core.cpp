#include "pool/pool_core.hpp"

#include "job/settle.hpp"
#include "offstage/detail/join.hpp"
#include "offstage/detail/relay.hpp"

namespace offstage::detail {
namespace {

/// How long all of a pool's workers together may take to end by themselves.
constexpr double shutdown_grace_ms = 500;
/// How long an overdue job may take to stop, when the pool has no `cancel_grace`.
constexpr double default_grace_ms = 100;

TimeLimits::GracePeriod grace_for(const PoolOptions& options, PoolRules rules) {
  if (!rules.replaces_workers) return {};
  const double given = options.cancel_grace.count();
  return {given, options.cancel_grace < forever ? given : default_grace_ms};
}

}  // namespace

PoolCore::PoolCore(const WorkerFactory& factory, const Inbox& inbox, PoolOptions options,
                   PoolRules rules)
    : JobHome(InboxAccess::core(inbox)),
      public_inbox_(inbox),
      options_(std::move(options)),
      rules_(rules),
      // Limits and back-off need time to pass even where timings are switched off.
      environment_{options_.clock ? options_.clock : steady_milliseconds, options_.log},
      gate_(std::make_shared<Gate>(*this)),
      link_(*this, environment_),
      scheduler_(options_.workers, factory.blocking_workers(), JobHome::inbox(), limits_, *gate_),
      limits_(scheduler_, JobHome::inbox(), environment_, grace_for(options_, rules),
              scheduler_.lanes().size(), !factory.runs_in_pump()),
      waiting_(scheduler_, environment_),
      tally_(options_.clock != nullptr) {
  if (options_.trace == nullptr) return;
  trace_ = TraceAccess::log(*options_.trace);
  number_in_trace_ = trace_->add_pool(options_.workers, rules.overlaps_jobs);
}

void PoolCore::start(const WorkerFactory& factory) {
  // If one cannot be made, the rest must not be told to stop, since they never started.
  std::vector<std::unique_ptr<Worker>> made;
  for (Lane& lane : scheduler_.lanes()) {
    made.push_back(factory.make({lane, scheduler_, limits_, inbox(), environment_, options_, link_,
                                 rules_, poll_at_, fork_board_}));
    lane.worker = made.back().get();
  }
  workers_ = std::move(made);
  inbox().add_turn_taker(*this);
  for (const auto& worker : workers_) worker->start();
}

void PoolCore::stamp(JobRecord& job, const JobOptions& options) {
  job.priority.store(options.priority, std::memory_order_relaxed);
  job.queued_at = environment_.now();
  // While no other thread counts, a plain increment saves a locked instruction.
  if (has_submitters_) {
    job.id = last_id_.fetch_add(1) + 1;
  } else {
    job.id = last_id_.load(std::memory_order_relaxed) + 1;
    last_id_.store(job.id, std::memory_order_relaxed);
  }
  if (options.retries > 0) extras_of(job).retries = options.retries;
  if (options.blocking) scheduler_.mark_blocking(job);
}

void PoolCore::refuse(JobRecord& job, Stop reason) {
  job.stop.store(reason);
  return_now(job);
}

JobHandle PoolCore::submit(Draft draft, const JobOptions& options) {
  JobRecord& job = *draft;
  if (!options.key.empty()) keys_.assign(options.key, job);
  stamp(job, options);
  ++job.references;
  if (terminated()) return refuse(job, Stop::terminated), std::move(draft);
  limits_.watch(job, options);
  const bool is_bounded = options_.capacity != JobQueue::unbounded;
  if (options.deadline < forever || (is_bounded && has_submitters_)) {
    if (!scheduler_.insert(job, options_.capacity)) refuse(job, Stop::queue_full);
  } else if (is_bounded && scheduler_.queued() >= options_.capacity) {
    refuse(job, Stop::queue_full);
  } else {
    scheduler_.push(job);
  }
  return draft;
}

JobHandle PoolCore::submit_after(const TaskInfo& task, const std::shared_ptr<Join>& join,
                                 std::span<JobHandle> inputs, const JobOptions& options) {
  JobHandle job = make_job(task, options.label);
  keys_.assign(options.key, *job);
  stamp(*job, options);
  ++job->references;
  join->missing = inputs.size();
  if (terminated()) {
    refuse(*job, Stop::terminated);
  } else {
    waiting_.add(*job, join);
    limits_.watch(*job, options);
  }
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    adopt(*job, share(*inputs[index]), index);
    if (!job->returned()) WaitingJobs::connect(*inputs[index], join, index);
    inputs[index] = {};
  }
  return job;
}

bool PoolCore::withdraw(JobRecord& job) {
  if (scheduler_.withdraw(job)) return true;
  if (job.state.load() == JobState::running && !terminated()) {
    limits_.on_cancel(job);
    scheduler_.worker_of(job).on_stop();
  }
  return false;
}

void PoolCore::reprioritize(JobRecord& job, int priority) {
  if (!rules_.follows_priorities) return;
  terminated() ? job.priority.store(priority) : scheduler_.reprioritize(job, priority);
}

void PoolCore::on_child(JobRecord& parent, JobRecord& child, std::size_t index) {
  if (succeeded(child)) {
    // A copy, since building the request is user code, which may cancel the job.
    const std::shared_ptr<Join> join = extras_of(parent).join;
    return WaitingJobs::connect(child, join, index);
  }
  if (is_told_to_stop(parent)) return;
  // Only a cancel can overtake an input that has fed the job, which a worker may then hold.
  if (error_code_of(child) == ErrorCode::canceled) parent.stop.store(Stop::canceled);
  if (withdraw(parent)) fail_relay(parent, take_error(child));
}

void PoolCore::on_return(JobRecord& job) {
  const bool is_event = job.id == 0;
  if (is_event) return;
  limits_.forget(job);
  waiting_.on_return(job);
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
  limits_.watch(job, options);
  const JobId id = job.id;
  if (scheduler_.insert(job, options_.capacity)) {
    draft.forget();
    return id;
  }
  limits_.forget(job);
  job.home = nullptr;
  // A `drain` may already be waiting for this job.
  foreign_refusals_.fetch_add(1);
  inbox().request_turn();
  return Unexpected(error_for(Stop::queue_full, job));
}

void PoolCore::post(JobRecord& job, const PostOptions& options) {
  job.priority.store(options.priority, std::memory_order_relaxed);
  if (options.blocking) scheduler_.mark_blocking(job);
  scheduler_.insert(job);
}

void PoolCore::expect_submitters() {
  inbox().expect_owner();
  if (!has_submitters_) has_submitters_ = true;  // Once it is true, other threads read it.
}

void PoolCore::drain() {
  // A callback may destroy the Pool.
  const Retained<JobHome> alive(*this);
  for (inbox().pump(forever); gate_->awaits_posted() || inbox().has_backlog() ||
                              last_id_.load() - foreign_refusals_.load() != tally_.total();
       inbox().pump(forever)) {
    inbox().wait(forever);
  }
  for (const auto& worker : workers_) worker->forget_plug_ins();
}

Stats PoolCore::stats() {
  Stats stats{.queued = queued()};
  scheduler_.count_workers(stats);
  tally_.fill_in(stats);
  return stats;
}

Polled PoolCore::take_turn() {
  if (limits_.take_turn()) return Polled::worked;
  const double at = poll_at_.load();
  if (at == forever.count() || (at != -forever.count() && environment_.now() < at)) {
    return Polled::idle;
  }
  poll_at_.store(forever.count());
  Polled most = Polled::idle;
  for (const auto& worker : workers_) most = std::max(most, worker->poll());
  return most;
}

Milliseconds PoolCore::time_to_turn() {
  const double at = std::min(poll_at_.load(), limits_.turn_at());
  return at == forever.count() ? forever : Milliseconds(at - environment_.now());
}

void PoolCore::before_blocking() {
  // Looking at a thread's lane would only take its cache line away.
  if (fork_board_) return;
  const auto is_active = [](const Lane& lane) {
    return lane.held.load() != 0 || lane.state.load() == Lane::State::searching;
  };
  const std::span<Lane> lanes = scheduler_.lanes();
  const auto active = std::ranges::find_if(lanes, is_active);
  if (active == lanes.end() || std::any_of(active + 1, lanes.end(), is_active)) return;
  active->worker->help([this] { return inbox().has_news(); });
}

void PoolCore::stop_workers() {
  gate_->close();
  inbox().remove_turn_taker(*this);
  limits_.stop();
  scheduler_.close();
  waiting_.close();
  for (const auto& worker : workers_) worker->on_stop();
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
