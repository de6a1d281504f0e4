#include "stream/slots.hpp"

#include <algorithm>
#include <span>
#include <tuple>

namespace offstage::universe {

Slots::Slots(int count) : slots_(count) {
  idle_.reserve(count);
  // With room to spare, erasing and inserting never makes it rehash.
  by_region_.reserve(2 * slots_.size());
  clear();
}

int Slots::claim(const Region& region) {
  const int slot = vacant_.back();
  vacant_.pop_back();
  slots_[slot].region = region;
  by_region_.emplace(key_of(region), slot);
  return slot;
}

void Slots::vacate(int slot) {
  by_region_.erase(key_of(slots_[slot].region));
  slots_[slot] = {};
  vacant_.push_back(slot);
}

void Slots::clear() {
  std::ranges::fill(slots_, Slot{});
  vacant_.resize(slots_.size());
  std::ranges::generate(vacant_,
                        [next = static_cast<int>(slots_.size())] mutable { return --next; });
  by_region_.clear();
}

int Slots::evict(int count, std::uint64_t plan) {
  if (count <= 0) return 0;
  idle_.clear();
  for (int slot = 0; slot < std::ssize(slots_); ++slot) {
    if (slots_[slot].state != Slot::State::vacant && slots_[slot].wanted_in != plan) {
      idle_.push_back(slot);
    }
  }
  const auto going = std::min<std::ptrdiff_t>(count, std::ssize(idle_));
  // Of equals, a child goes before its parent, without which it could not be drawn.
  std::ranges::nth_element(idle_, idle_.begin() + going, {}, [&](int slot) {
    return std::tuple(slots_[slot].wanted_in, -slots_[slot].region.level, slot);
  });
  int resident = 0;
  for (const int slot : std::span(idle_).first(going)) {
    resident += slots_[slot].state == Slot::State::resident ? 1 : 0;
    vacate(slot);
  }
  return resident;
}

}  // namespace offstage::universe
