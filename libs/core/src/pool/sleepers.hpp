#pragma once

#include <atomic>
#include <vector>

#include "platform/brief_lock.hpp"
#include "pool/lane.hpp"

namespace offstage::detail {

/// Which workers want a job, and which one to wake. One searching worker is enough: when it takes a
/// job and more remain it wakes the next, so a burst costs the owner a single wake-up. Whoever
/// changes this or the queue must then look at both. Any thread may call it.
class Sleepers {
 public:
  using State = Lane::State;

  explicit Sleepers(std::size_t lanes) {
    asleep_.reserve(lanes);
    with_room_.reserve(lanes);
  }

  void set(Lane& lane, State state) {
    const State before = lane.state.load();
    if (before == state) return;
    // Other threads change only a lane that must be woken.
    if (before < State::asleep && state < State::asleep) {
      lane.state.store(state, std::memory_order_relaxed);
      searching_ += state == State::searching ? 1 : -1;
      return;
    }
    const BriefLock::Guard guard(lock_);
    lane.was_first_asleep = !has_any();
    move(lane, state);
  }

  bool someone_is_free() const { return asleep_count_.load() != 0 || searching_.load() != 0; }

  bool has_any() const { return listed_count_.load() != 0; }

  /// True if a new job would go unnoticed by a worker that wants it.
  bool needs_waking() const { return has_any() && searching_.load() == 0; }

  /// Null if there is no need any more.
  Lane* choose_to_wake() {
    const BriefLock::Guard guard(lock_);
    if (!needs_waking()) return nullptr;
    // The last to fall asleep has the warmest cache. A busy worker's port may be blocked, so that
    // one is not relied on to search.
    const bool is_free = !asleep_.empty();
    Lane* const lane = is_free ? asleep_.back() : with_room_.front();
    move(*lane, is_free ? State::searching : State::busy);
    return lane;
  }

 private:
  void move(Lane& lane, State state) OFFSTAGE_REQUIRES(lock_) {
    if (state == State::searching) ++searching_;
    const State before = lane.state.exchange(state);
    if (before >= State::asleep) std::erase(before == State::asleep ? asleep_ : with_room_, &lane);
    if (state >= State::asleep) (state == State::asleep ? asleep_ : with_room_).push_back(&lane);
    asleep_count_.store(asleep_.size());
    listed_count_.store(asleep_.size() + with_room_.size());
    if (before == State::searching) --searching_;
  }

  alignas(slot_alignment) std::atomic<int> searching_ = 0;

  // Seldom written while jobs keep coming, so every thread keeps this line.
  alignas(slot_alignment) std::atomic<std::size_t> listed_count_ = 0;
  std::atomic<std::size_t> asleep_count_ = 0;
  BriefLock lock_;
  std::vector<Lane*> asleep_ OFFSTAGE_GUARDED_BY(lock_);
  std::vector<Lane*> with_room_ OFFSTAGE_GUARDED_BY(lock_);
};

}  // namespace offstage::detail
