#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "job/job_home.hpp"
#include "job/keys.hpp"
#include "offstage/pool.hpp"
#include "pool/scheduler.hpp"
#include "pool/tally.hpp"
#include "pool/trace_log.hpp"
#include "pool/worker.hpp"
#include "service/service_link.hpp"

namespace offstage::detail {

/// What Submitters share with their pool, and may keep after it has gone.
struct Gate {
  std::mutex mutex;
  PoolCore* pool = nullptr;
};

/// The state behind Pool. It is for the owning thread, unless noted.
class PoolCore final : public JobHome, TurnTaker {
 public:
  PoolCore(const WorkerFactory& factory, const Inbox& inbox, PoolOptions options, bool is_service);

  void start(const WorkerFactory& factory);
  JobHandle submit(Draft draft, const JobOptions& options);
  JobHandle submit_after(const TaskInfo& task, const std::shared_ptr<Join>& join,
                         std::span<JobHandle> inputs, const JobOptions& options);
  /// Any thread may call it, while it holds the gate.
  Result<JobId> submit_foreign(Draft& draft, const JobOptions& options);

  const std::shared_ptr<Gate>& gate();
  const Inbox& public_inbox() const { return *public_inbox_; }
  std::size_t queued() const { return scheduler_.queued(); }
  Stats stats();
  /// True if a job has been submitted and has not come back.
  bool has_jobs_out() const { return last_id_.load() - foreign_refusals_.load() != tally_.total(); }

  /// Null unless its workers are threads that run tasks.
  ForkBoard* fork_board() const { return fork_board_.get(); }
  ServiceLink& service_link() { return link_; }
  void interrupt();

  bool available() { return !terminated() && scheduler_.has_workers(); }
  void terminate();
  bool terminated() const { return scheduler_.closed(); }
  /// The Pool is gone. This lives on for as long as a Job does.
  void close();

 private:
  bool withdraw(JobRecord& job) override { return scheduler_.withdraw(job); }
  void reprioritize(JobRecord& job, int priority) override {
    // A service is owed its requests in order.
    if (!is_service_) scheduler_.reprioritize(job, priority);
  }
  void on_return(JobRecord& job) override;
  void on_child(JobRecord& parent, JobRecord& child, std::size_t index) override;
  Polled take_turn() override;
  Milliseconds time_to_turn() override;

  /// True if the job has a time limit.
  bool stamp(JobRecord& job, const JobOptions& options);
  bool has_come(double moment) const;
  Milliseconds on_alarm();
  void stop_workers();

  std::optional<Inbox> public_inbox_;
  const PoolOptions options_;
  const bool is_service_;
  const Environment environment_;
  ServiceLink link_;
  std::unique_ptr<Alarm> alarm_;
  double last_alarm_at_ = -forever.count();
  std::shared_ptr<ForkBoard> fork_board_;
  std::vector<std::unique_ptr<Worker>> workers_;
  Scheduler scheduler_;

  std::shared_ptr<Gate> gate_;
  std::atomic<JobId> last_id_ = 0;
  std::atomic<std::uint64_t> foreign_refusals_ = 0;
  std::atomic<double> poll_at_ = forever.count();
  Keys keys_;
  Tally tally_;
  std::shared_ptr<TraceLog> trace_;
  std::uint32_t number_in_trace_ = 0;
};

}  // namespace offstage::detail
