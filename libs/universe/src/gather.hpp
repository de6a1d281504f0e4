#pragma once

#include <cstdint>
#include <vector>

#include "offstage/universe/detail/sketch.hpp"

namespace offstage::universe {

/// A ball of a rung, in that rung's cells.
struct Crater {
  Ball extent{};
  std::uint32_t hash = 0;
};

/// For each of the first rungs of a ladder, the craters that may reach a tile. They are in the
/// order in which a sample meets them when it hashes its own cells, so both routes add up alike.
using GatheredCraters = std::vector<std::vector<Crater>>;

/// Lists the rungs whose cells are at least `least_cell` wide, in radii. The time goes with the
/// cube of the tile's radius over that.
GatheredCraters gather_craters(const Sketch& sketch, const Ball& tile, double least_cell);

}  // namespace offstage::universe
