#pragma once

#include <optional>
#include <string>

#include "bake/cube_map.hpp"
#include "offstage/universe/surface.hpp"

namespace offstage::cli::bake {

/// About a pixel for each of the level's vertices on the equator, from 1,024 to 4,096.
int map_width(int level);

/// A coloured shaded-relief map as the bytes of a PNG: equirectangular, with north on top and
/// longitude -180 at the left. `sea` is the level of the sea. Blocks while `workers` threads paint.
std::string draw_relief_map(const CubeMap& cube, universe::BodyKind kind, std::optional<double> sea,
                            int width, int workers);

}  // namespace offstage::cli::bake
