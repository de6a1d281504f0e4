#pragma once

#include "offstage/universe/heightfield.hpp"

namespace offstage::universe {

inline constexpr int max_resolution = 513;
inline constexpr int max_border = 4;

/// The most relief that a body's crust can hold up, in metres.
double relief_limit(const Grammar& grammar);

Result<void> validate(const HeightfieldRequest& request);

}  // namespace offstage::universe
