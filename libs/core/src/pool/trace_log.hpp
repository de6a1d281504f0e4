#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "offstage/detail/job_record.hpp"
#include "offstage/trace.hpp"

namespace offstage::detail {

/// The state behind Trace. For the owning thread.
class TraceLog {
 public:
  explicit TraceLog(std::size_t most_jobs) : most_jobs_(most_jobs) {}

  /// Returns the number by which `add` knows it.
  std::uint32_t add_pool(int workers, bool is_service);
  /// Of a job that has settled and that no worker holds.
  void add(std::uint32_t pool, const JobRecord& job, double now);
  std::string json() const;

 private:
  struct PoolEntry {
    int workers;
    bool is_service;
    /// Those for blocking jobs count once they have run one.
    int threads = workers;
  };
  struct JobEntry {
    const std::string* name;
    std::uint64_t id;
    double queued_at;
    double started_at;
    double ended_at;
    double delivered_at;
    std::uint32_t pool;
    int priority;
    std::uint16_t worker;
    bool succeeded : 1;
    bool gave_way : 1;
    ErrorCode code;
  };
  class Writer;

  std::size_t most_jobs_;
  std::uint64_t forgotten_ = 0;
  std::vector<PoolEntry> pools_;
  /// Copies, since a task's own may be in a plug-in.
  std::set<std::string, std::less<>> names_;
  /// It grows in small pieces, so that no frame pays for moving it.
  std::deque<JobEntry> jobs_;
};

struct TraceAccess {
  static const std::shared_ptr<TraceLog>& log(const Trace& trace) { return trace.log_; }
};

}  // namespace offstage::detail
