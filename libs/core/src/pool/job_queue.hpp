#pragma once

#include <functional>
#include <map>
#include <vector>

#include "job/parcel_list.hpp"

namespace offstage::detail {

/// Jobs by priority, then by age. Taking a job out takes constant time, wherever it stands. Putting
/// one in takes the logarithm of the number of different priorities.
class JobQueue {
 public:
  JobQueue() : recent_(&add_level(0)) {}

  bool empty() const { return levels_.size() == 1 && recent_->empty(); }

  void push_back(JobRecord& job) { level_for(job.priority).push_back(job); }
  void push_front(JobRecord& job) { level_for(job.priority).push_front(job); }

  /// The queue must not be empty.
  JobRecord& front() {
    auto best = levels_.begin();
    if (best->second.empty()) ++best;
    return *as_job(best->second.first());
  }

  void remove(JobRecord& job) {
    ParcelList* emptied = ParcelList::unlink(job);
    if (emptied != nullptr && emptied != recent_) retire(*static_cast<Level*>(emptied));
  }

 private:
  struct Level;
  using Levels = std::map<int, Level, std::greater<>>;
  struct Level : ParcelList {
    Levels::iterator position;
  };

  Level& level_for(int priority) {
    return recent_->position->first == priority ? *recent_ : switch_to(priority);
  }
  Level& switch_to(int priority);
  Level& add_level(int priority);
  void retire(Level& level);

  Levels levels_;
  /// Kept so that a warm queue never allocates.
  std::vector<Levels::node_type> spare_levels_;
  /// The level last pushed to. It alone may be empty.
  Level* recent_;
};

}  // namespace offstage::detail
