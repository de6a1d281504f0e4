#include "pool/pool_core.hpp"

#include "job/settle.hpp"

namespace offstage::detail {
namespace {

/// How long all of a pool's workers together may take to end by themselves.
constexpr double shutdown_grace_ms = 500;

}  // namespace

PoolCore::PoolCore(const WorkerFactory& factory, const Inbox& inbox, PoolOptions options)
    : JobHome(InboxAccess::core(inbox)),
      public_inbox_(inbox),
      options_(std::move(options)),
      // Limits and back-off need time to pass even where timings are switched off.
      environment_{options_.clock ? options_.clock : steady_milliseconds, options_.log},
      alarm_(factory.runs_in_pump() ? nullptr : make_alarm([this] { return check_time(); })),
      scheduler_(options_, environment_, JobHome::inbox(), alarm_.get()),
      tally_(options_.clock != nullptr) {}

void PoolCore::start(const WorkerFactory& factory) {
  inbox().add_turn_taker(*this);
  for (Lane& lane : scheduler_.lanes()) {
    workers_.push_back(
        factory.make({lane, scheduler_, inbox(), environment_, options_, poll_requested_}));
    lane.worker = workers_.back().get();
  }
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

Result<JobId> PoolCore::submit_foreign(Draft& draft, const JobOptions& options) {
  JobRecord& job = *draft;
  job.home = this;
  stamp(job, options);
  const JobId id = job.id;
  if (scheduler_.push_locked(job)) {
    draft.forget();
    return id;
  }
  // A `drain` may already be waiting for this job.
  foreign_refusals_.fetch_add(1);
  inbox().request_turn();
  return std::unexpected(error_for(Verdict::queue_full, job));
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

Milliseconds PoolCore::check_time() {
  scheduler_.check_time(environment_.now());
  return Milliseconds(scheduler_.next_due() - environment_.now());
}

Polled PoolCore::take_turn() {
  if (const double due = scheduler_.next_due();
      due < forever.count() && environment_.now() >= due) {
    check_time();
    return Polled::worked;
  }
  Polled most = Polled::idle;
  if (poll_requested_.load() && poll_requested_.exchange(false)) {
    for (const auto& worker : workers_) most = std::max(most, worker->poll());
  }
  return most;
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

void PoolCore::terminate(bool run_callbacks) {
  const Retained<JobHome> alive(*this);
  if (!terminated()) stop_workers();
  inbox().flush(*this, run_callbacks);
}

void PoolCore::close() {
  terminate(false);
  public_inbox_.reset();
  release();
}

}  // namespace offstage::detail
