#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "stream/frustum.hpp"
#include "stream/slots.hpp"

namespace offstage::universe {

/// As much of a selection as the resident tiles allow, with no hole, overlap or two-level step.
class DrawnSet {
 public:
  /// Also marks every tile of the tree as wanted by `plan`. `now` is in seconds.
  void resolve(const Quadtree& tree, Slots& slots, std::uint64_t plan, double now,
               StreamerStats& stats);

  /// Lists the tiles in view, nearest first.
  void cull(const Quadtree& tree, const Slots& slots, const Frustum& frustum, StreamerStats& stats);

  std::span<const DrawnTile> tiles(const Slots& slots, double now);
  void clear();

  /// Nodes that are drawn though the tree splits them.
  const std::vector<int>& starved() const { return starved_; }
  /// Of a node, or `Slots::none`.
  int slot_of(int node) const { return slot_of_[node]; }
  int holes() const { return holes_; }

 private:
  enum class Role : std::uint8_t { absent, leaf, split };

  void find_slots(const Quadtree& tree, Slots& slots, std::uint64_t plan);
  void list_leaves(const Quadtree& tree, StreamerStats& stats);
  DrawnTile describe(const Quadtree& tree, const Slots& slots, int index) const;

  /// By node.
  std::vector<int> slot_of_;
  std::vector<Role> roles_;
  std::vector<int> leaves_;
  std::vector<int> starved_;
  std::vector<int> in_view_;
  std::vector<DrawnTile> tiles_;
  int holes_ = 0;
};

}  // namespace offstage::universe
