#include "pool/job_queue.hpp"

namespace offstage::detail {

JobQueue::Level& JobQueue::switch_to(int priority) {
  if (recent_->empty()) retire(*recent_);
  const auto found = levels_.find(priority);
  recent_ = found != levels_.end() ? &found->second : &add_level(priority);
  return *recent_;
}

JobQueue::Level& JobQueue::add_level(int priority) {
  Levels::iterator position;
  if (spare_levels_.empty()) {
    position = levels_.try_emplace(priority).first;
  } else {
    spare_levels_.back().key() = priority;
    position = levels_.insert(std::move(spare_levels_.back())).position;
    spare_levels_.pop_back();
  }
  position->second.position = position;
  return position->second;
}

void JobQueue::retire(Level& level) { spare_levels_.push_back(levels_.extract(level.position)); }

}  // namespace offstage::detail
