#include "bake/probe.hpp"

#include <algorithm>
#include <cmath>

namespace offstage::cli::bake {

Probe::Probe(universe::LatLon place, int level)
    : place_(place), point_(universe::locate(universe::direction(place), level)) {}

void Probe::read(const universe::Heightfield& tile) {
  if (tile.region != point_.region) return;
  const int cells = tile.resolution - 1;
  const double x = point_.s * cells;
  const double y = point_.t * cells;
  const int column = std::min(static_cast<int>(x), cells - 1);
  const int row = std::min(static_cast<int>(y), cells - 1);
  const auto along = [&](int line) {
    const int first =
        (line + tile.border) * (tile.resolution + 2 * tile.border) + column + tile.border;
    return std::lerp(tile.elevations[first], tile.elevations[first + 1], x - column);
  };
  metres_ = std::lerp(along(row), along(row + 1), y - row);
}

}  // namespace offstage::cli::bake
