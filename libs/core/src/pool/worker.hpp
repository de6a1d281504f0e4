#pragma once

#include <atomic>
#include <memory>

#include "environment.hpp"
#include "job/inbox_core.hpp"
#include "offstage/options.hpp"
#include "pool/lane.hpp"

namespace offstage::detail {

class ForkBoard;
class Scheduler;
class ServiceLink;
class TimeLimits;

/// How soon a worker tries again to start, when the machine was short of what that takes.
inline constexpr double shortage_retry_ms = 100;

/// The most jobs that wait on one worker because they have given way.
inline constexpr std::size_t most_paused_jobs = 64;

/// How a pool treats its workers, which depends on whether they keep state.
struct PoolRules {
  /// Otherwise jobs run in the order of their submission.
  bool follows_priorities;
  /// A worker may be killed for a job that will not stop, and its jobs sent to a new one.
  bool replaces_workers;
  /// A worker has many jobs open at once, each from when it is handed over.
  bool overlaps_jobs;
};
inline constexpr PoolRules rules_for_tasks{true, true, false};
inline constexpr PoolRules rules_for_a_service{false, false, true};

/// Takes jobs from the scheduler, gets them run, and posts them to the inbox. The pool knows no
/// more of any port than this. Unless noted, any thread may call, and nothing may block.
class Worker {
 public:
  virtual ~Worker() = default;

  /// Called once, on the owning thread, when all of the pool's workers exist.
  virtual void start() = 0;
  /// There may be a job to take, or to give way to.
  virtual void wake() = 0;
  /// `Scheduler::must_stop` has come true for a job that it holds.
  virtual void on_stop() {}
  /// See `TimeLimits::remind`. Also called when its running job has been marked `overstayed`. It
  /// may wait for the worker's own lock.
  virtual void on_reminder() {}
  /// On the owning thread, after the worker has asked through `WorkerResources::poll_at`.
  virtual Polled poll() { return Polled::idle; }
  /// See `Port::help`.
  virtual void help(const std::function<bool()>& /*is_over*/) {}
  /// On the owning thread, when it has no job. Blocks until it holds nothing of another library.
  virtual void forget_plug_ins() {}
  /// On the owning thread, once the scheduler has closed. Blocks until it has posted every job.
  virtual void terminate(Milliseconds grace) = 0;
};

/// What a pool lends each worker.
struct WorkerResources {
  Lane& lane;
  Scheduler& scheduler;
  TimeLimits& limits;
  InboxCore& inbox;
  const Environment& environment;
  const PoolOptions& options;
  ServiceLink& link;
  PoolRules rules;
  /// When some worker next wants `poll`, on the pool's clock.
  std::atomic<double>& poll_at;
  /// Null until a worker that can help with fork-join work makes it.
  std::shared_ptr<ForkBoard>& fork_board;
};

class WorkerFactory {
 public:
  virtual ~WorkerFactory() = default;
  virtual std::unique_ptr<Worker> make(const WorkerResources& resources) const = 0;
  /// If so, time limits are checked by `pump` alone, and the pool does nothing on another thread.
  virtual bool runs_in_pump() const { return false; }
  /// How many more it is to make, for blocking jobs.
  virtual int blocking_workers() const { return 0; }
};

}  // namespace offstage::detail
