#pragma once

#include <array>

#include "offstage/universe/detail/portable_math.hpp"

namespace offstage::planet::detail {

using universe::Vec3;

inline float narrow(double value) { return static_cast<float>(value); }

inline std::array<float, 3> floats_of(Vec3 v) { return {narrow(v.x), narrow(v.y), narrow(v.z)}; }

}  // namespace offstage::planet::detail
