#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "job/state.hpp"
#include "offstage/stats.hpp"
#include "pool/job_queue.hpp"
#include "pool/sleepers.hpp"

namespace offstage::detail {

class Gate;
class InboxCore;
class TimeLimits;

/// Gets jobs from the queue to workers, and from those to the inbox. Any thread may call it unless
/// noted. It holds no lock while it calls a worker or user code.
class Scheduler {
 public:
  /// The first `workers` lanes take ordinary jobs, and any others take blocking ones.
  Scheduler(int workers, int blocking_workers, InboxCore& inbox, TimeLimits& limits, Gate& gate);

  std::span<Lane> lanes() { return lanes_; }
  std::size_t queued() const { return ordinary_.queue.size() + blocking_.queue.size(); }

  /// Set it at the start, if a worker that `was_first_asleep` soon asks for a job again.
  bool workers_look_twice = false;

  // For submitters.

  /// Before the job is queued.
  void mark_blocking(JobRecord& job) const;
  /// For the owner, and a job with no deadline. It locks only to wake a worker.
  void push(JobRecord& job);
  /// False if that many jobs are queued. One that has been told to stop goes to the inbox.
  bool insert(JobRecord& job, std::size_t capacity = JobQueue::unbounded,
              JobQueue::End end = &ItemList::push_back);
  /// Of a job that has been told to stop. True if it had not reached a worker, and now never will.
  bool withdraw(JobRecord& job);
  /// Of a job that is running.
  Worker& worker_of(const JobRecord& job) { return *lanes_[job.worker.load()].worker; }
  void reprioritize(JobRecord& job, int priority);
  /// Sends a job that no worker holds to the inbox.
  void hand_in(JobRecord& job);

  // For workers. `now` is a fresh reading of the pool's clock.

  /// What a worker does when it gets no job: ask again soon, or wait for `Worker::wake`.
  enum class WhenIdle : std::uint8_t { search, sleep };

  bool has_job_for(const Lane& lane) { return group_of(lane).queue.has_job(); }
  JobRecord* take(Lane& lane, double now, WhenIdle when_idle);
  /// True if a job above that priority is queued, and no worker is free for it.
  bool has_urgent_job(const Lane& lane, std::int64_t above);
  JobRecord* take_urgent(Lane& lane, double now, std::int64_t above);
  /// See `Lane::gives_way_above`.
  void give_way_above(Lane& lane, int priority);

  /// The job runs from now on, for the first time or after a pause.
  void begin(JobRecord& job, double now);
  void pause(JobRecord& job, double now);
  bool must_stop(const JobRecord& job) const { return is_told_to_stop(job) || closed(); }

  /// Sends the job to the inbox. A lane that is left with none must ask for another.
  void finish(Lane& lane, JobRecord& job, double now);
  /// The same, but it wakes nobody. If it returns true, call the inbox's `signal` soon.
  [[nodiscard]] bool finish_quietly(Lane& lane, JobRecord& job, double now, double ended_at);
  /// `finish` and `take` at once, so that no sleeper is woken in between. Otherwise it searches.
  JobRecord* finish_and_take(Lane& lane, JobRecord& job, double now);
  /// Puts a job that the lane held back at the head of its priority, unless it was told to stop.
  void requeue(Lane& lane, JobRecord& job);

  void set_state(Lane& lane, Lane::State state);
  /// With no lane left every job fails as `unavailable`, for `reason`.
  void give_up(Lane& lane, const std::string& reason);
  /// Undoes `give_up`, if that was called.
  void take_back(Lane& lane);

  // For the pool.

  /// Fills in `workers`, `idle` and `active`.
  void count_workers(Stats& stats) const;
  /// False once every ordinary lane has been given up.
  bool has_workers() const { return !ordinary_.has_no_workers.load(); }
  /// From now on every job ends as terminated. The queued ones go to the inbox at once.
  void close();
  bool closed() const { return closed_.load(); }

 private:
  /// Interchangeable workers, and their queue.
  struct WorkerGroup {
    explicit WorkerGroup(std::span<Lane> its_lanes)
        : sleepers(its_lanes.size()), lanes(its_lanes) {}

    JobQueue queue;
    Sleepers sleepers;
    alignas(slot_alignment) const std::span<Lane> lanes;
    /// Its lanes that have a `gives_way_above`.
    std::atomic<int> willing_to_give_way = 0;
    std::atomic<bool> has_no_workers = false;
    BriefLock lock;
    std::string no_workers_reason OFFSTAGE_GUARDED_BY(lock);
  };

  WorkerGroup& group_of(std::size_t lane) {
    return lane < ordinary_.lanes.size() ? ordinary_ : blocking_;
  }
  WorkerGroup& group_of(const Lane& lane) { return group_of(lane.index); }
  WorkerGroup& group_of(const JobRecord& job) {
    return group_of(job.worker.load(std::memory_order_relaxed));
  }
  /// Follows every change to a queue or its sleepers: sees that somebody will take the first job.
  void attend(WorkerGroup& group);
  void refuse_all(WorkerGroup& group);
  void wake_one_to_give_way(WorkerGroup& group);
  JobRecord* give(Lane& lane, JobRecord* job);
  void let_go(Lane& lane, JobRecord& job, double now);
  /// True if the job then has a waiting job to feed.
  bool mark_ended(JobRecord& job);
  /// True if the inbox must then be signalled.
  bool post_quietly(JobRecord& job);
  void post(JobRecord& job);

  std::vector<Lane> lanes_;
  InboxCore& inbox_;
  TimeLimits& limits_;
  Gate& gate_;
  std::atomic<bool> closed_ = false;
  WorkerGroup ordinary_;
  WorkerGroup blocking_;
};

}  // namespace offstage::detail
