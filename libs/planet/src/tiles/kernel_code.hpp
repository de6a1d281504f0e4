#pragma once

#include <string>

#include "offstage/universe/heightfield.hpp"

namespace offstage::planet::detail {

/// The one shape of tile that the kernel makes.
inline constexpr int tile_resolution = universe::HeightfieldRequest{}.resolution;
inline constexpr int tile_border = universe::HeightfieldRequest{}.border;
inline constexpr int tile_side = tile_resolution + 2 * tile_border;
inline constexpr int workgroup_side = 8;

/// The kernel's WGSL. Its constants and the order of its stages come from the generator's recipe.
std::string kernel_code();

}  // namespace offstage::planet::detail
