#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <vector>

#include "offstage/job.hpp"
#include "offstage/universe/heightfield.hpp"

namespace offstage::universe {

/// The place of one tile, from its request to its eviction.
struct Slot {
  enum class State : std::uint8_t { vacant, requested, resident, failed };

  State state = State::vacant;
  /// It has been in the drawn set, or above it.
  bool used = false;
  /// The latest plans that wanted it, and that had it in or above the drawn set.
  std::uint64_t wanted_in = 0;
  std::uint64_t shown_in = 0;
  /// In seconds: when it was first shown, or when it may be requested again after a failure.
  double time = 0;
  float lowest = 0;
  float highest = 0;
  Region region{};
};

/// Which region each slot holds.
class Slots {
 public:
  static constexpr int none = -1;

  explicit Slots(int count);

  Slot& operator[](int slot) { return slots_[slot]; }
  const Slot& operator[](int slot) const { return slots_[slot]; }
  int vacancies() const { return static_cast<int>(vacant_.size()); }

  int find(const Region& region) const {
    const auto found = by_region_.find(key_of(region));
    return found == by_region_.end() ? none : found->second;
  }

  /// There must be a vacancy.
  int claim(const Region& region);
  void vacate(int slot);
  void clear();

  /// Vacates up to `count` slots that `plan` does not want, those wanted longest ago first. None
  /// of those may be in flight. Returns how many of them were resident.
  int evict(int count, std::uint64_t plan);

  static std::uint64_t key_of(const Region& region) {
    const auto [face, level, i, j] = region;
    return static_cast<std::uint64_t>(face * 32 + level) << 48 |
           static_cast<std::uint64_t>(i) << 24 | static_cast<std::uint64_t>(j);
  }

 private:
  std::vector<Slot> slots_;
  /// The last is the next to be claimed.
  std::vector<int> vacant_;
  std::vector<int> idle_;
  boost::unordered_flat_map<std::uint64_t, int> by_region_;
};

}  // namespace offstage::universe
