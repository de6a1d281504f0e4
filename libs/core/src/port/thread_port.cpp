#include <chrono>

#include "fork/board.hpp"
#include "offstage/workers.hpp"
#include "platform/spinner.hpp"
#include "port/job_values.hpp"
#include "port/service_thread.hpp"
#include "port/tiny_jobs.hpp"
#include "port/worker_thread.hpp"

namespace offstage {
namespace detail {
namespace {

class ThreadContext final : public Context {
 public:
  ThreadContext(Scratch& scratch, ForkBoard& board) : Context(scratch, &board) {}

  bool canceled() override { return is_told_to_stop(*job); }
  void progress(std::uint64_t done, std::uint64_t total) override {
    report_progress(*job, {done, total});
  }

  JobRecord* job = nullptr;
};

/// Runs each job where it lies: the request is moved out of its record and the response into it.
class TaskThread final : public WorkerThread {
 public:
  TaskThread(const WorkerSeat& its_seat, Registry registry, TinyJobs::Now now)
      : WorkerThread(its_seat, std::move(registry)),
        board_(*seat.fork_board),
        tiny_jobs_(std::move(now)) {
    board_.add_helper(signal);
  }

 private:
  void serve() override {
    log_ready();
    Scratch scratch;
    ThreadContext context(scratch, board_);
    board_.become_helper(seat.lane.index);
    while ((context.job = find_job()) != nullptr) work(context);
  }

  /// Until there is no job at hand.
  void work(ThreadContext& context) {
    Scheduler& scheduler = seat.scheduler;
    while (!tiny_jobs_.run(seat.lane, [&] { run(*context.job, context); })) {
      // Somebody is waiting for fork-join work, so it goes before the next job.
      if (board_.has_work())
        return scheduler.finish(seat.lane, *context.job, seat.environment.now());
      context.job = scheduler.finish_and_take(seat.lane, *context.job, seat.environment.now());
      if (context.job == nullptr) return;
    }
    scheduler.finish(seat.lane, *context.job, seat.environment.now());
    if (tiny_jobs_.stand_by(scheduler)) return;
    scheduler.rest(seat.lane);
    board_.sleep(seat.lane.index);
  }

  void run(JobRecord& job, Context& context) {
    const auto& served = catalog.match(*job.task);
    if (!served) return record_failure(job, served.error());
    JobValues values(job, **served);
    if (auto error = values.bring_request()) return record_failure(job, std::move(*error));
    Run run(values.slot(), context);
    while (!run.advance()) {
    }
    if (!run.error) run.error = values.return_response();
    if (run.error) record_failure(job, std::move(*run.error));
  }

  /// Helps with fork-join work, until there is a job or it has been idle for a while.
  JobRecord* search() {
    bool is_stood_down = false;
    for (Spinner spinner; spinner.spin() && !seat.scheduler.closed();) {
      const bool has_job = seat.scheduler.queued() != 0;
      if (board_.has_work()) {
        // So that a new job wakes another worker, and does not count on this one.
        if (!std::exchange(is_stood_down, true)) seat.scheduler.stand_down(seat.lane);
        if (board_.help(has_job)) {
          spinner = {};
          continue;
        }
      }
      if (!has_job) continue;
      if (JobRecord* job = take(Scheduler::Otherwise::search)) return job;
      is_stood_down = false;
    }
    return nullptr;
  }

  /// Null once the scheduler has closed.
  JobRecord* find_job() {
    for (; !seat.scheduler.closed(); board_.sleep(seat.lane.index)) {
      if (JobRecord* job = search()) return job;
      if (JobRecord* job = take(Scheduler::Otherwise::sleep)) return job;
    }
    return nullptr;
  }

  ForkBoard& board_;
  TinyJobs tiny_jobs_;
};

class Threads final : public WorkerFactory {
 public:
  Threads(Registry registry, TinyJobs::Now now)
      : registry_(std::move(registry)), now_(std::move(now)) {}

  std::unique_ptr<Worker> make(const WorkerSeat& seat) const override {
    if (RegistryAccess::service(registry_)) return make_service_thread(seat, registry_);
    if (!seat.fork_board) seat.fork_board = std::make_shared<ForkBoard>(seat.options.workers);
    return std::make_unique<TaskThread>(seat, registry_, now_);
  }

 private:
  Registry registry_;
  TinyJobs::Now now_;
};

}  // namespace

Workers threads_timed_by(Registry registry, TinyJobs::Now now) {
  return std::make_shared<Threads>(std::move(registry), std::move(now));
}

}  // namespace detail

Workers threads(Registry registry) {
  return detail::threads_timed_by(std::move(registry),
                                  [] { return std::chrono::steady_clock::now(); });
}

}  // namespace offstage
