#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "environment.hpp"
#include "job/inbox_core.hpp"
#include "offstage/options.hpp"
#include "offstage/stats.hpp"
#include "pool/alarm.hpp"
#include "pool/brief_lock.hpp"
#include "pool/intake.hpp"
#include "pool/job_queue.hpp"
#include "pool/roster.hpp"

namespace offstage::detail {

class Join;

/// Knows where each job is, from submit until its worker lets go, and decides who runs what. Any
/// thread may call it unless noted. Its one lock is never held while user code runs.
class Scheduler {
 public:
  Scheduler(const PoolOptions& options, const Environment& environment, InboxCore& inbox,
            Alarm* alarm, bool is_service);

  std::span<Lane> lanes() { return lanes_; }

  /// Without the lock, and exact only on the owning thread.
  std::size_t queued() const {
    const std::int64_t depth = depth_less_pushed_.load(std::memory_order_acquire) +
                               static_cast<std::int64_t>(intake_.pushed());
    return depth > 0 ? static_cast<std::size_t>(depth) : 0;
  }

  /// Without the lock: how many jobs workers have taken.
  std::uint64_t taken() const { return taken_.load(std::memory_order_relaxed); }

  // For submitters.

  /// For the owner, and a job with no time limit. It takes the lock only to wake a worker.
  void push(JobRecord& job) {
    if (!intake_.push(job)) return push_when_full(job);
    if (needs_attention_.load()) attend();
  }
  /// False if the queue is at its capacity.
  bool push_locked(JobRecord& job);
  /// True if the job was waiting, and now is not. If a worker holds it, that one is told to stop.
  bool withdraw(JobRecord& job);
  void reprioritize(JobRecord& job, int priority);

  // For a job that starts from others' values, in scheduler_join.cpp.

  /// For the owner. Keeps the job out of the queue until `join` has all its inputs.
  void hold_back(JobRecord& job, const std::shared_ptr<Join>& join);
  /// For the owner. Has an input from this pool feed `join` as soon as it succeeds.
  void connect(JobRecord& input, const std::shared_ptr<Join>& join, std::size_t index);
  /// For whoever holds a finished input. It does nothing if that failed, or has fed already. The
  /// last input builds the request, which is user code, and queues the job.
  void feed(JobRecord& input, Join& join, std::size_t index);

  // For workers. `now` is a fresh reading of the pool's clock.

  /// What a worker does when it gets no job: ask again soon, or wait for `Worker::wake`.
  enum class Otherwise : std::uint8_t { search, sleep };

  JobRecord* take(Lane& lane, double now, Otherwise otherwise);
  /// Posts a job that the lane held to the inbox. A lane left with no job must ask for another.
  void finish(Lane& lane, JobRecord& job, double now);
  /// Both at once. Otherwise it searches.
  JobRecord* finish_and_take(Lane& lane, JobRecord& job, double now);
  /// Puts a job that the lane held back at the head of its priority, unless it was told to stop.
  void requeue(Lane& lane, JobRecord& job, double now);
  /// For a lane with no job. It waits for `Worker::wake`, though jobs may be queued.
  void rest(Lane& lane);
  /// The lane takes no job until it asks again.
  void stand_down(Lane& lane);
  /// With no lane left every job fails as `unavailable`, for `reason`.
  void give_up(Lane& lane, const std::string& reason);
  /// Undoes `give_up`, if that was called.
  void take_back(Lane& lane);
  /// Has `Worker::on_reminder` called at that time, instead of any set before.
  void remind(Lane& lane, double at);

  // For the pool.

  /// When `check_time` next has something to do.
  double next_due() const { return next_due_.load(std::memory_order_relaxed); }
  void check_time(double now);
  /// A job that a worker holds is not found late for a moment after this one, since its reply may
  /// be waiting to be heard. Only for a pool that has a single thread.
  void set_heard_until(double moment) { heard_until_ = moment; }
  /// Fills in `workers`, `idle` and `active`.
  void count_workers(Stats& stats);
  /// Posts the queued jobs and stops the held ones, all as terminated.
  void close();
  /// False once every lane has been given up.
  bool has_workers();
  bool closed() const { return closed_.load(); }

  /// Whether a thread is standing by: see port/tiny_jobs.hpp.
  alignas(slot_alignment) std::atomic<bool> has_stand_by = false;

 private:
  class Guard;

  void attend();
  void push_when_full(JobRecord& job);
  void feed_and_post(JobRecord& job);

  // All of these need the lock.
  void drain_intake() {
    intake_.drain([this](JobRecord& job) {
      prefetch_job(job);
      job.place = Place::queued;
      queue_.push_back(job);
    });
  }
  void add_to_depth(std::int64_t jobs) {
    const std::int64_t before = depth_less_pushed_.load(std::memory_order_relaxed);
    depth_less_pushed_.store(before + jobs, std::memory_order_release);
  }
  void enqueue(JobRecord& job, void (JobQueue::*put)(JobRecord&));
  /// Of a job that is queued or held back.
  void take_out(JobRecord& job);
  void post(JobRecord& job, Guard& guard);
  JobRecord* give_job(Lane& lane, double now, Otherwise otherwise);
  /// True if the job has a Join to feed before it is posted.
  bool let_go(Lane& lane, JobRecord& job, double now);
  void begin(JobRecord& job, double now);
  void ask_to_stop(JobRecord& job, Verdict verdict, double now, Guard& guard);
  Lane* lane_to_wake(Guard& guard);

  // Time limits, in scheduler_time.cpp.
  void set_timer(JobRecord& job, double at);
  double grace_ms(Verdict verdict) const;
  void expire(double now, Guard& guard);
  void on_timer(JobRecord& job, double now, Guard& guard);
  bool update_next_due();

  Intake intake_;

  // Seldom written, so every thread keeps this line.
  /// A push must be followed by taking the lock: to wake a worker, or because none is left.
  alignas(slot_alignment) std::atomic<bool> needs_attention_ = false;
  std::atomic<bool> closed_ = false;
  std::atomic<double> next_due_ = forever.count();
  const PoolOptions& options_;
  const Environment& environment_;
  InboxCore& inbox_;
  Alarm* alarm_;
  const bool is_service_;

  /// The queue's depth, less all that has ever come through the intake.
  alignas(slot_alignment) std::atomic<std::int64_t> depth_less_pushed_ = 0;
  std::atomic<std::uint64_t> taken_ = 0;

  /// On a line of its own, so that those who wait for it take nothing from its holder.
  alignas(slot_alignment) BriefLock lock_;
  alignas(slot_alignment) std::uint16_t last_taker_ = 0;
  bool timers_changed_ = false;
  double heard_until_ = forever.count();
  JobQueue queue_;
  ParcelList held_back_;
  Roster roster_;
  std::vector<Lane> lanes_;
  std::map<std::pair<double, JobId>, JobRecord*> timers_;
  /// Set when the last lane is given up.
  std::optional<std::string> no_workers_reason_;
};

/// Holds the lock, and on releasing it makes the calls that must not be made under it.
class Scheduler::Guard {
 public:
  explicit Guard(Scheduler& scheduler) : scheduler_(scheduler) { scheduler_.lock_.lock(); }
  /// Also applies the time limits that have passed, so that no late job starts or succeeds.
  Guard(Scheduler& scheduler, double now) : Guard(scheduler) {
    if (now >= scheduler_.next_due()) scheduler_.expire(now, *this);
  }
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;
  ~Guard();

  void push(Parcel& parcel) { signal_inbox_ |= scheduler_.inbox_.push(parcel); }
  void tell_of_stop(Lane& lane) {
    lane.stop_due.store(true);
    visit_lanes_ = true;
  }

 private:
  Scheduler& scheduler_;
  bool signal_inbox_ = false;
  bool visit_lanes_ = false;
};

}  // namespace offstage::detail
