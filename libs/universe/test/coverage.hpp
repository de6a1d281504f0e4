#pragma once

#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "offstage/universe/region.hpp"

namespace offstage::universe {

struct RegionHash {
  std::size_t operator()(const Region& r) const {
    return ((r.face * std::size_t{32} + r.level) * 1000003 + r.i) * 998244353 + r.j;
  }
};
using Regions = std::unordered_set<Region, RegionHash>;

/// Judges a set of tiles without the quadtree's help.
class Coverage {
 public:
  explicit Coverage(const std::vector<Region>& tiles)
      : tiles_(tiles.begin(), tiles.end()), has_twins_(tiles_.size() != tiles.size()) {}

  /// The tile that is this region, or holds it.
  std::optional<Region> holder(Region region) const {
    for (; !tiles_.contains(region); region = parent(region)) {
      if (region.level == 0) return std::nullopt;
    }
    return region;
  }

  std::string fault() const {
    if (has_twins_) return "a tile twice";
    for (const Region& tile : tiles_) {
      if (tile.level > 0 && holder(parent(tile))) return "an overlap";
      for (const Region& other : neighbors(tile)) {
        if (holder(other).value_or(tile).level < tile.level - 1) return "a two-level step";
      }
    }
    return "";
  }

 private:
  Regions tiles_;
  bool has_twins_;
};

}  // namespace offstage::universe
