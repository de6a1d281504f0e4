// A thread that runs tasks, and helps with fork-join work in between.

#include <algorithm>
#include <list>

#include "fork/board.hpp"
#include "platform/spinner.hpp"
#include "port/job_values.hpp"
#include "port/worker_thread.hpp"

namespace offstage::detail {
namespace {

/// One job that a thread has begun. It runs where it lies: the request is moved out of its record
/// and the response into it.
class Frame final : public Context {
 public:
  Frame(const Scheduler& scheduler, ForkBoard& board)
      : Context(scratch, &board), scheduler_(scheduler) {}

  bool canceled() override { return scheduler_.must_stop(*job); }
  void progress(std::uint64_t done, std::uint64_t total) override {
    report_progress(*job, {done, total});
  }

  /// A job that must stop goes first, since that takes no time.
  std::int64_t urgency() const {
    return scheduler_.must_stop(*job) ? Lane::never_gives_way + 1LL : job->priority.load();
  }

  Scratch scratch;
  /// Null while this is spare.
  JobRecord* job = nullptr;
  std::optional<JobValues> values;
  std::optional<Run> run;

 private:
  const Scheduler& scheduler_;
};

class TaskThread final : public WorkerThread {
 public:
  TaskThread(const WorkerResources& its_resources, std::shared_ptr<const ThreadPlan> its_plan)
      : WorkerThread(its_resources, std::move(its_plan)), board_(*resources.fork_board) {
    if (!is_for_blocking_jobs()) board_.add_helper(signal);
    scheduler_.workers_look_twice = true;
  }

  void forget_plug_ins() override {
    WorkerThread::forget_plug_ins();
    if (!has_guests_.load()) return;
    must_drop_guests_.store(true);
    signal->wake();
    guests_dropped_.wait([this] { return !must_drop_guests_.load(); });
  }

 private:
  using WhenIdle = Scheduler::WhenIdle;

  void serve() override {
    if (!is_for_blocking_jobs()) {
      log_ready();
      board_.become_helper(resources.lane.index);
    }
    while (JobRecord* const job = find_job()) work(job);
    frames_.clear();
  }

  void read_clock() { now_ = resources.environment.now(); }

  JobRecord* take(WhenIdle when_idle) {
    read_clock();
    return scheduler_.take(resources.lane, now_, when_idle);
  }

  /// Null once the scheduler has closed.
  JobRecord* find_job() {
    for (bool was_woken = true; !scheduler_.closed();) {
      if (JobRecord* job = was_woken && !is_for_blocking_jobs() ? search() : nullptr) return job;
      if (JobRecord* job = take(WhenIdle::sleep)) return job;
      drop_guests_if_asked();
      // See `Scheduler::workers_look_twice`.
      const bool looks_again = std::exchange(resources.lane.was_first_asleep, false);
      const Milliseconds at_most = looks_again ? Milliseconds(1) : forever;
      was_woken = is_for_blocking_jobs() ? signal->sleep(at_most)
                                         : board_.sleep(resources.lane.index, at_most);
    }
    return nullptr;
  }

  /// Helps with fork-join work, until there is a job or it has been idle for a while.
  JobRecord* search() {
    for (Spinner spinner; spinner.spin() && !scheduler_.closed();) {
      const bool has_job = scheduler_.has_job_for(resources.lane);
      if (board_.has_work()) {
        // So that a new job wakes another worker, and does not count on this one.
        if (resources.lane.state.load() != Lane::State::busy) {
          scheduler_.set_state(resources.lane, Lane::State::busy);
        }
        if (board_.help(has_job)) {
          drop_guests_if_asked();
          spinner = {};
          continue;
        }
      }
      if (JobRecord* job = has_job ? take(WhenIdle::search) : nullptr) return job;
    }
    return nullptr;
  }

  /// Until there is no job at hand.
  void work(JobRecord* job) {
    while (job != nullptr) {
      JobRecord& last = run_with_urgent_jobs(*job);
      drop_guests_if_asked();
      // Somebody is waiting for fork-join work, so it goes before the next job.
      if (board_.has_work() && !is_for_blocking_jobs()) {
        return scheduler_.finish(resources.lane, last, now_);
      }
      job = scheduler_.finish_and_take(resources.lane, last, now_);
    }
  }

  /// Runs `first`, and all that it gives way to. Returns the last to end, for the caller to finish.
  JobRecord& run_with_urgent_jobs(JobRecord& first) {
    for (Frame* frame = &open(first);; frame = &choose_next()) {
      JobRecord& job = *frame->job;
      const bool has_ended = run(*frame);
      if (has_ended) close(*frame);
      read_clock();
      if (open_count_ == 0) return job;
      has_ended ? scheduler_.finish(resources.lane, job, now_) : scheduler_.pause(job, now_);
    }
  }

  /// True if the job has ended. Otherwise another is more urgent.
  bool run(Frame& frame) {
    if (!frame.run) return true;
    scheduler_.begin(*frame.job, now_);
    call_hook(plan->options.on_job_begin, *frame.job);
    bool has_ended = frame.run->advance();
    while (!has_ended && !must_give_way(frame)) has_ended = frame.run->advance();
    call_hook(plan->options.on_job_end, *frame.job);
    return has_ended;
  }

  /// A job that cannot run gets a frame with no `run`.
  Frame& open(JobRecord& job) {
    const auto spare = std::ranges::find(frames_, nullptr, &Frame::job);
    Frame& frame = spare != frames_.end() ? *spare : frames_.emplace_back(scheduler_, board_);
    frame.job = &job;
    ++open_count_;
    if (scheduler_.must_stop(job)) return frame;
    const auto& handler = handler_for(job);
    auto error = handler ? frame.values.emplace(job, **handler).bring_request() : handler.error();
    if (error) {
      scheduler_.begin(job, now_);
      record_failure(job, std::move(*error));
    } else {
      frame.run.emplace(frame.values->slot(), frame);
    }
    return frame;
  }

  void close(Frame& frame) {
    if (frame.run) {
      auto error = frame.run->error ? std::move(frame.run->error) : frame.values->return_response();
      if (error) record_failure(*frame.job, std::move(*error));
    }
    frame.run.reset();
    frame.values.reset();
    frame.job = nullptr;
    --open_count_;
    if (frame.scratch.has_guests_of(&library_anchor)) has_guests_.store(true);
  }

  Frame& most_urgent_frame() {
    return *std::ranges::max_element(frames_, {}, [](const Frame& frame) {
      return frame.job != nullptr ? frame.urgency() : JobQueue::any;
    });
  }

  bool has_urgent_job(std::int64_t above) {
    return open_count_ <= most_paused_jobs && scheduler_.has_urgent_job(resources.lane, above);
  }

  bool must_give_way(const Frame& frame) {
    const std::int64_t own = frame.urgency();
    return (open_count_ > 1 && most_urgent_frame().urgency() > own) || has_urgent_job(own);
  }

  Frame& choose_next() {
    Frame& begun = most_urgent_frame();
    const std::int64_t floor = begun.urgency();
    JobRecord* job =
        has_urgent_job(floor) ? scheduler_.take_urgent(resources.lane, now_, floor) : nullptr;
    return job != nullptr ? open(*job) : begun;
  }

  /// With no job open.
  void drop_guests_if_asked() {
    if (!must_drop_guests_.load(std::memory_order_relaxed)) return;
    for (Frame& frame : frames_) frame.scratch.keep_only_those_of(&library_anchor);
    has_guests_.store(false);
    must_drop_guests_.store(false);
    guests_dropped_.ring();
  }

  Scheduler& scheduler_ = resources.scheduler;
  ForkBoard& board_;
  /// One reading serves as the end of a job and the start of the next.
  double now_ = 0;
  std::list<Frame> frames_;
  std::size_t open_count_ = 0;

  /// A guest is a `Context::local` that another library made.
  std::atomic<bool> has_guests_ = false;
  std::atomic<bool> must_drop_guests_ = false;
  Doorbell guests_dropped_;
};

}  // namespace

std::unique_ptr<Worker> make_task_thread(const WorkerResources& resources,
                                         std::shared_ptr<const ThreadPlan> plan) {
  if (!resources.fork_board)
    resources.fork_board = std::make_shared<ForkBoard>(resources.options.workers);
  return std::make_unique<TaskThread>(resources, std::move(plan));
}

}  // namespace offstage::detail
