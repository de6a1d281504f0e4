#include "stream/drawn_set.hpp"

#include <algorithm>
#include <ranges>

#include "cube.hpp"

namespace offstage::universe {
namespace {

/// In multiples of the distance at which the tile itself is split.
constexpr double morph_start = 1.25;
constexpr double morph_end = 1.8;
/// Level 0 has no parent. Its distances are finite, so that a shader's arithmetic is too.
constexpr double never = 1e18;

}  // namespace

void DrawnSet::clear() {
  leaves_.clear();
  starved_.clear();
  tiles_.clear();
  holes_ = 0;
}

void DrawnSet::resolve(const Quadtree& tree, Slots& slots, std::uint64_t plan, double now,
                       StreamerStats& stats) {
  clear();
  const auto& nodes = tree.nodes();
  roles_.assign(nodes.size(), Role::absent);
  find_slots(tree, slots, plan);
  const auto is = [&](int index, Slot::State state) {
    return slot_of_[index] != Slots::none && slots[slot_of_[index]].state == state;
  };
  const auto is_ready = [&](int index) { return is(index, Slot::State::resident); };
  const auto is_answered = [&](int face) {
    return is_ready(face) || is(face, Slot::State::failed);
  };
  const auto faces = std::views::iota(0, face_count);
  stats.deepest_level = 0;
  if (nodes.empty()) return;
  // Nothing is shown before all the faces, but once it has been a face that is retried is a hole.
  const auto is_shown = [&](int face) { return is_ready(face) && slots[slot_of_[face]].used; };
  if (!std::ranges::all_of(faces, is_answered) && std::ranges::none_of(faces, is_shown)) return;

  const auto show = [&](int index) {
    roles_[index] = Role::leaf;
    Slot& slot = slots[slot_of_[index]];
    if (slot.shown_in + 1 != plan || !slot.used) slot.time = now;
    slot.shown_in = plan;
    if (!std::exchange(slot.used, true)) --stats.unused;
  };
  for (const int face : faces) {
    if (is_ready(face)) {
      show(face);
    } else if (!nodes[face].past_horizon) {
      ++holes_;
    }
  }
  const auto is_met = [&](int need) {
    return need == Quadtree::none || roles_[need] == Role::split;
  };
  for (const int index : tree.splits()) {
    if (roles_[index] == Role::absent) continue;
    const auto quarters = std::views::iota(nodes[index].first_child, nodes[index].first_child + 4);
    if (std::ranges::all_of(quarters, is_ready) &&
        std::ranges::all_of(nodes[index].needs, is_met)) {
      roles_[index] = Role::split;
      std::ranges::for_each(quarters, show);
    } else {
      starved_.push_back(index);
    }
  }
  list_leaves(tree, stats);
}

void DrawnSet::find_slots(const Quadtree& tree, Slots& slots, std::uint64_t plan) {
  slot_of_.clear();
  for (const Quadtree::Node& node : tree.nodes()) {
    const int slot = slot_of_.emplace_back(slots.find(node.region));
    if (slot != Slots::none) slots[slot].wanted_in = plan;
  }
}

void DrawnSet::list_leaves(const Quadtree& tree, StreamerStats& stats) {
  const auto& nodes = tree.nodes();
  for (int index = 0; index < std::ssize(nodes); ++index) {
    if (roles_[index] != Role::leaf || nodes[index].past_horizon) continue;
    leaves_.push_back(index);
    stats.deepest_level = std::max(stats.deepest_level, nodes[index].region.level);
  }
}

void DrawnSet::cull(const Quadtree& tree, const Slots& slots, const Frustum& frustum,
                    StreamerStats& stats) {
  const auto& nodes = tree.nodes();
  in_view_.clear();
  for (const int index : leaves_) {
    const Slot& slot = slots[slot_of_[index]];
    if (frustum.sees(nodes[index], slot.lowest, slot.highest)) in_view_.push_back(index);
  }
  std::ranges::sort(in_view_, {},
                    [&](int index) { return std::pair(nodes[index].distance, index); });
  tiles_.clear();
  for (const int index : in_view_) tiles_.push_back(describe(tree, slots, index));
  stats.drawn = static_cast<int>(tiles_.size());
  stats.culled = static_cast<int>(leaves_.size() - tiles_.size());
}

DrawnTile DrawnSet::describe(const Quadtree& tree, const Slots& slots, int index) const {
  const Quadtree::Node& node = tree.nodes()[index];
  const int level = node.region.level;
  const Slot& slot = slots[slot_of_[index]];
  const double distance = level == 0 ? never : tree.split_distance(level);
  DrawnTile tile{.region = node.region,
                 .slot = slot_of_[index],
                 .parent_slot = slot_of_[level == 0 ? index : node.parent],
                 .min_elevation = slot.lowest,
                 .max_elevation = slot.highest,
                 .morph_start = static_cast<float>(morph_start * distance),
                 .morph_end = static_cast<float>(morph_end * distance)};
  const auto is_split = [&](int other) { return roles_[other] == Role::split; };
  for (int dj = -1; dj <= 1; ++dj) {
    for (int di = -1; di <= 1; ++di) {
      const int other = tree.find(index, neighbour(node.region, di, dj), is_split);
      const int step = is_split(other) ? 1 : tree.nodes()[other].region.level - level;
      tile.around[1 + dj][1 + di] = static_cast<std::int8_t>(step);
    }
  }
  return tile;
}

std::span<const DrawnTile> DrawnSet::tiles(const Slots& slots, double now) {
  for (DrawnTile& tile : tiles_) tile.age = static_cast<float>(now - slots[tile.slot].time);
  return tiles_;
}

}  // namespace offstage::universe
