#pragma once

#include <vector>

#include "pool/lane.hpp"

namespace offstage::detail {

/// Which workers want a job, and which one to wake. One searching worker is enough: when it takes a
/// job and more remain it wakes the next, so a burst costs the owner a single wake-up.
class Roster {
 public:
  explicit Roster(std::size_t lanes) {
    asleep_.reserve(lanes);
    with_room_.reserve(lanes);
  }

  void set(Lane& lane, Lane::State state) {
    if (lane.state == state) return;
    if (lane.state == Lane::State::searching) --searching_;
    if (auto* list = list_for(lane.state)) std::erase(*list, &lane);
    lane.state = state;
    if (state == Lane::State::searching) ++searching_;
    if (auto* list = list_for(state)) list->push_back(&lane);
  }

  bool someone_is_free() const { return searching_ != 0 || !asleep_.empty(); }

  /// True if a new job would go unnoticed by a worker that wants it.
  bool needs_waking() const { return searching_ == 0 && !(asleep_.empty() && with_room_.empty()); }

  /// Call it only if `needs_waking`.
  Lane& choose_to_wake() {
    // The last to fall asleep has the warmest cache. A busy worker's port may be blocked, so that
    // one is not relied on to search.
    const bool is_free = !asleep_.empty();
    Lane& lane = is_free ? *asleep_.back() : *with_room_.front();
    set(lane, is_free ? Lane::State::searching : Lane::State::unavailable);
    return lane;
  }

 private:
  std::vector<Lane*>* list_for(Lane::State state) {
    if (state == Lane::State::asleep) return &asleep_;
    return state == Lane::State::has_room ? &with_room_ : nullptr;
  }

  std::size_t searching_ = 0;
  std::vector<Lane*> asleep_;
  std::vector<Lane*> with_room_;
};

}  // namespace offstage::detail
