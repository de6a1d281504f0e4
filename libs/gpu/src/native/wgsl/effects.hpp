#pragma once

// What a call can change, as far as the text of a shader shows.

#include <algorithm>
#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <set>

namespace offstage::gpu::wgsl {

/// A variable, or a member or element of one.
struct Place {
  /// `parameter` is what a pointer parameter points to. WGSL forbids it to overlap another root.
  enum class Root : std::uint8_t { local, global, parameter };
  /// A step to an element whose index is not a literal.
  static constexpr std::size_t any = 0;

  Root root = Root::local;
  /// Which of that kind of root. For a parameter, its position.
  std::size_t id = 0;
  /// Steps past the last are dropped, which leaves a larger place.
  std::array<std::size_t, 4> path{};
  std::size_t depth = 0;

  void step(std::size_t to) {
    if (depth < path.size()) path[depth++] = to;
  }

  bool overlaps(const Place& other) const {
    const auto may_meet = [](auto a, auto b) { return a == b || a == any || b == any; };
    return root == other.root && id == other.id && std::ranges::equal(path, other.path, may_meet);
  }

  auto operator<=>(const Place&) const = default;
};

struct Effects {
  /// A bound on the work for each call, which keeps the whole check linear.
  static constexpr std::size_t max_places = 64;

  std::set<Place> writes;
  /// It writes too many places to list.
  bool writes_any_global = false;
  /// It lets the writes of other invocations show.
  bool has_barrier = false;
  /// It discards, or changes an atomic or a texture: nothing that an assignment could read.
  bool has_other = false;

  bool is_empty() const {
    return writes.empty() && !writes_any_global && !has_barrier && !has_other;
  }

  void add_write(const Place& place) {
    if (writes.size() < max_places || writes.contains(place)) {
      writes.insert(place);
    } else if (place.root == Place::Root::global) {
      writes_any_global = true;
    } else {
      writes.insert({place.root, place.id});
    }
  }
};

}  // namespace offstage::gpu::wgsl
