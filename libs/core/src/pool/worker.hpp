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

/// How soon a worker tries again to start, when the machine was short of what that takes.
inline constexpr double shortage_retry_ms = 100;

/// Takes jobs from the scheduler, gets them run, and posts them to the inbox. The pool knows no
/// more of any port than this. Unless noted, any thread may call, and nothing may block.
class Worker {
 public:
  virtual ~Worker() = default;

  /// Called once, on the owning thread, when all of the pool's workers exist.
  virtual void start() = 0;
  /// There may be a job to take, or the scheduler has closed.
  virtual void wake() = 0;
  /// The `stop` of a job that it holds has been set.
  virtual void on_stop() {}
  /// See `Scheduler::remind`. Also called when its running job has been marked `overstayed`. It may
  /// wait for the worker's own lock.
  virtual void on_reminder() {}
  /// On the owning thread, after the worker has asked through `WorkerSeat::poll_at`.
  virtual Polled poll() { return Polled::idle; }
  /// On the owning thread, once the scheduler has closed. Blocks until it has posted every job.
  virtual void terminate(Milliseconds grace) = 0;
};

/// What a pool lends each worker.
struct WorkerSeat {
  Lane& lane;
  Scheduler& scheduler;
  InboxCore& inbox;
  const Environment& environment;
  const PoolOptions& options;
  ServiceLink& link;
  /// The worker has state, and may hold several jobs open at once.
  bool is_service;
  /// When some worker next wants `poll`, on the pool's clock.
  std::atomic<double>& poll_at;
  /// Null until a worker that can help with fork-join work makes it.
  std::shared_ptr<ForkBoard>& fork_board;
};

class WorkerFactory {
 public:
  virtual ~WorkerFactory() = default;
  virtual std::unique_ptr<Worker> make(const WorkerSeat& seat) const = 0;
  /// If so, time limits are checked by `pump` alone, and the pool does nothing on another thread.
  virtual bool runs_in_pump() const { return false; }
};

}  // namespace offstage::detail
