#include "job/priority_list.hpp"

namespace offstage::detail {

ItemList& PriorityList::at(int priority) {
  auto position = levels_.lower_bound(priority);
  if (position != levels_.end() && position->first == priority) return position->second;
  if (spare_levels_.empty()) {
    position = levels_.try_emplace(position, priority);
  } else {
    spare_levels_.back().key() = priority;
    position = levels_.insert(position, std::move(spare_levels_.back()));
    spare_levels_.pop_back();
  }
  position->second.position = position;
  return position->second;
}

QueueItem* PriorityList::first() {
  // `ItemList::unlink` may have emptied a level.
  while (!levels_.empty() && levels_.begin()->second.empty()) retire(levels_.begin()->second);
  return levels_.empty() ? nullptr : levels_.begin()->second.first();
}

void PriorityList::move_to(ItemList& list) {
  while (first() != nullptr) list.append(levels_.begin()->second);
}

}  // namespace offstage::detail
