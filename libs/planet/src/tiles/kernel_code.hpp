#pragma once

#include <string>

#include "tile_shape.hpp"

namespace offstage::planet::detail {

inline constexpr int workgroup_side = 8;

/// The kernel's WGSL. Its constants and the order of its stages come from the generator's recipe.
std::string kernel_code();

}  // namespace offstage::planet::detail
