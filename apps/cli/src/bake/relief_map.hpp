#pragma once

#include <functional>
#include <optional>
#include <string>

#include "bake/area_map.hpp"
#include "bake/cube_map.hpp"
#include "offstage/universe/surface.hpp"

namespace offstage::cli::bake {

/// Ground on a grid of latitude and longitude, with north on top.
struct LatLonGrid {
  universe::Bounds bounds;
  int width;
  int height;
  Survey survey;
  /// How much of the finest relief is shaded.
  float detail;
  /// Any thread may call it, also for a few pixels past an edge.
  std::function<Ground(int x, int y)> at;
};

/// These refer to their maps. The globe has about a pixel for each of the level's vertices on the
/// equator, from 1,024 to 4,096.
LatLonGrid grid_of(const CubeMap& cube, int level);
LatLonGrid grid_of(const AreaMap& area);

/// A coloured shaded-relief map as the bytes of a PNG. `sea` is the level of the sea. Blocks while
/// `workers` threads paint.
std::string draw_relief_map(const LatLonGrid& grid, universe::BodyKind kind,
                            std::optional<double> sea, int workers);

}  // namespace offstage::cli::bake
