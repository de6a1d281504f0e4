#pragma once

#include <initializer_list>
#include <string_view>

#include "offstage/universe/heightfield.hpp"

namespace offstage::universe {

inline constexpr int max_resolution = 513;
inline constexpr int max_border = 4;

struct Limit {
  std::string_view field;
  double value;
  double least = 0;
  double most = 1;
};

/// Names the first value that is out of its range, or is NaN.
Result<void> check(std::initializer_list<Limit> limits);

/// The most relief that a body's crust can hold up, in metres.
double relief_limit(const Grammar& grammar);

/// How far from the datum the ground of its map may lie, in metres. It reads every sample.
double map_relief(const SurfaceParameters& surface);

Result<void> validate(const HeightfieldRequest& request);

}  // namespace offstage::universe
