#pragma once

#include <array>

#include "offstage/universe/detail/portable_math.hpp"

namespace offstage::planet::detail {

using universe::to_floats;
using universe::Vec3;
using Floats = std::array<float, 3>;

inline float narrow(double value) { return static_cast<float>(value); }

}  // namespace offstage::planet::detail
