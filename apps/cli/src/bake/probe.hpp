#pragma once

#include <limits>

#include "offstage/universe/heightfield.hpp"

namespace offstage::cli::bake {

/// The height of one place, taken from its tile as the tiles go by.
class Probe {
 public:
  Probe(universe::LatLon place, int level);

  /// Ignores every tile but its own, so threads may call it at once with different tiles.
  void read(const universe::Heightfield& tile);

  universe::LatLon place() const { return place_; }
  double metres() const { return metres_; }

 private:
  universe::LatLon place_;
  universe::RegionPoint point_;
  double metres_ = std::numeric_limits<double>::quiet_NaN();
};

}  // namespace offstage::cli::bake
