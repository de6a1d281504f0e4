#pragma once

#include <atomic>
#include <deque>
#include <list>
#include <memory>
#include <mutex>
#include <optional>

#include "environment.hpp"
#include "offstage/detail/describe_service.hpp"
#include "offstage/port.hpp"

namespace offstage::detail {

class Runner;

/// What a running job may poll for.
enum class Signal : std::uint8_t { cancel, interrupt };

/// One job in a Runner. Each port derives its own, which knows where the outcome goes. Its Reply
/// may keep it after it has been answered.
class Errand : public OpenCall, public std::enable_shared_from_this<Errand> {
 public:
  Errand(Runner& runner, JobId job_id, Slot request, const TaskInfo& handler);
  virtual ~Errand() = default;

  bool canceled() final { return answered_ ? dropped_ : hears(Signal::cancel) || told_to_stop(); }
  void progress(std::uint64_t done, std::uint64_t total) final {
    if (!answered_) report({done, total});
  }
  bool interrupted() final;
  void tick_in(Milliseconds delay) final;

  const JobId id;

 protected:
  /// Not called after `answer`.
  virtual bool told_to_stop() = 0;
  /// For a port whose messages cannot arrive while a job runs.
  virtual bool hears(Signal /*signal*/) { return false; }
  virtual void report(Progress progress) = 0;
  /// Sends `run.error`, or else the response in `run.slot`. Called once.
  virtual void answer(Run& run, double duration_ms) = 0;

 private:
  friend Runner;

  void send_event(Draft event) final;
  void* service_object() final;
  std::shared_ptr<OpenCall> defer() final;
  Run* awaiting_reply() final { return answered_ || has_reply_ ? nullptr : &run_; }
  void replied() final;

  Runner& runner_;
  Run run_;
  double duration_ms_ = 0;
  bool deferred_ = false;
  bool has_reply_ = false;
  bool answered_ = false;
  bool dropped_ = false;
  /// Set once it is among the runner's deferred errands.
  std::optional<std::list<std::shared_ptr<Errand>>::iterator> place_;
};

/// Runs a worker's jobs in order, and its service if it has one: deferred replies and ticks. It
/// knows no port. One thread makes it, steps it and destroys it; others may call what says so.
class Runner {
 public:
  using Emit = std::function<void(Draft event)>;

  /// Builds the service, if there is one, and throws what that throws. `interrupted_through` is the
  /// id of the last job to be interrupted.
  Runner(std::shared_ptr<const ServiceInfo> service, const Environment& environment, Emit emit,
         const std::atomic<JobId>& interrupted_through);
  /// Answers what is still open as `canceled`.
  ~Runner();

  /// Any thread may call it.
  void add(std::shared_ptr<Errand> errand);
  /// Answers this errand as `canceled`, if it has not begun. Any thread may call it.
  void drop_if_waiting(JobId id);
  /// Has the next step answer the deferred errands that were told to stop. Any thread may call it.
  void on_stop() { deferred_may_have_stopped_.store(true); }
  bool is_busy() { return next_task() != nullptr; }

  /// The task of the errand that is running, or is next. Null if there is none.
  const TaskInfo* next_task();
  /// Ticks if that is due, then runs the oldest errand: all of a plain one, or one step. Steps
  /// that wait leave it idle, until the environment's waker is called.
  Polled step();
  /// Until the next tick.
  Milliseconds idle_time() const;

 private:
  friend Errand;
  class TickContext;

  void tick_in(Milliseconds delay);
  bool tick();
  Polled advance();
  static void answer(Errand& errand);
  static void drop(Errand& errand);

  const std::shared_ptr<const ServiceInfo> service_;
  const Environment& environment_;
  /// Ticks need time to pass even where timings are switched off.
  const Clock tick_clock_;
  const Emit emit_;
  const std::atomic<JobId>& interrupted_through_;
  Scratch scratch_;
  double tick_at_ = forever.count();
  std::list<std::shared_ptr<Errand>> deferred_;
  std::atomic<bool> deferred_may_have_stopped_ = false;
  std::shared_ptr<Errand> running_;

  std::mutex mutex_;
  std::deque<std::shared_ptr<Errand>> waiting_;

  /// Last, so that it goes first, while its Replies can still reach the rest.
  std::shared_ptr<void> object_;
};

}  // namespace offstage::detail
