#pragma once

#include "offstage/universe/heightfield.hpp"

namespace offstage::planet::detail {

/// The one shape of tile that the kernel makes, and that the scene draws.
inline constexpr int tile_resolution = universe::HeightfieldRequest{}.resolution;
inline constexpr int tile_border = universe::HeightfieldRequest{}.border;
inline constexpr int tile_side = tile_resolution + 2 * tile_border;

}  // namespace offstage::planet::detail
