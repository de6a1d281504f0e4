#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <numeric>
#include <string>

#include "offstage/detail/job_record.hpp"
#include "offstage/stats.hpp"
#include "pool/histogram.hpp"

namespace offstage::detail {

/// The mean of the latest 64 samples. It sums when asked, so that no rounding error builds up.
class RecentMean {
 public:
  void add(double sample) { samples_[added_++ % samples_.size()] = sample; }

  double mean() const {
    const auto count = static_cast<double>(std::min<std::uint64_t>(added_, samples_.size()));
    return added_ == 0 ? 0 : std::accumulate(samples_.begin(), samples_.end(), 0.0) / count;
  }

 private:
  std::array<double, 64> samples_{};
  std::uint64_t added_ = 0;
};

/// A pool's counts and timings. For the owning thread, so that workers share nothing for them.
class Tally {
 public:
  explicit Tally(bool timed) : timed_(timed) {}

  /// Of a job that has settled and that no worker holds.
  void add(const JobRecord& job);
  std::uint64_t total() const { return total_; }
  void fill_in(Stats& stats) const;

 private:
  struct OfTask {
    std::uint64_t completed = 0;
    std::uint64_t failed = 0;
    std::uint64_t canceled = 0;
    Histogram queue_ms;
    Histogram run_ms;
  };

  bool timed_;
  std::uint64_t total_ = 0;
  double longest_queue_ms_ = 0;
  RecentMean queue_ms_;
  RecentMean run_ms_;
  /// The names are copies, since a task's own may be in a plug-in.
  using Tasks = std::map<std::string, OfTask, std::less<>>;
  Tasks tasks_;
  /// Saves looking up the name for a run of one task.
  Tasks::value_type* last_ = nullptr;
};

}  // namespace offstage::detail
