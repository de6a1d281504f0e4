#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "job/job_home.hpp"
#include "offstage/pool.hpp"
#include "pool/scheduler.hpp"
#include "pool/tally.hpp"
#include "pool/worker.hpp"

namespace offstage::detail {

/// What Submitters share with their pool, and may keep after it has gone.
struct Gate {
  std::mutex mutex;
  PoolCore* pool = nullptr;
};

/// The state behind Pool. It is for the owning thread, unless noted.
class PoolCore final : public JobHome, TurnTaker {
 public:
  PoolCore(const WorkerFactory& factory, const Inbox& inbox, PoolOptions options);

  void start(const WorkerFactory& factory);
  JobHandle submit(Draft draft, const JobOptions& options);
  /// Any thread may call it, while it holds the gate.
  Result<JobId> submit_foreign(Draft& draft, const JobOptions& options);

  const std::shared_ptr<Gate>& gate();
  Inbox& public_inbox() { return *public_inbox_; }
  std::size_t queued() const { return scheduler_.queued(); }
  Stats stats();
  /// True if a job has been submitted and has not come back.
  bool has_jobs_out() const { return last_id_.load() - foreign_refusals_.load() != tally_.total(); }

  void terminate(bool run_callbacks);
  bool terminated() const { return scheduler_.closed(); }
  /// The Pool is gone. This lives on for as long as a Job does.
  void close();

 private:
  bool withdraw(JobRecord& job) override { return scheduler_.withdraw(job); }
  void reprioritize(JobRecord& job, int priority) override {
    scheduler_.reprioritize(job, priority);
  }
  void on_return(JobRecord& job) override { tally_.add(job); }
  Polled take_turn() override;

  /// True if the job has a time limit.
  bool stamp(JobRecord& job, const JobOptions& options);
  Milliseconds check_time();
  void stop_workers();

  std::optional<Inbox> public_inbox_;
  const PoolOptions options_;
  const Environment environment_;
  std::unique_ptr<Alarm> alarm_;
  std::vector<std::unique_ptr<Worker>> workers_;
  Scheduler scheduler_;

  std::shared_ptr<Gate> gate_;
  std::atomic<JobId> last_id_ = 0;
  std::atomic<std::uint64_t> foreign_refusals_ = 0;
  std::atomic<bool> poll_requested_ = false;
  Tally tally_;
};

}  // namespace offstage::detail
