#pragma once

#include <array>

#include "offstage/universe/surface.hpp"

namespace offstage::universe {

/// Every field but the seed and a map's samples. The bindings stop compiling when a field is added.
/// Stored cache keys have them in this order.
inline std::array<double, 21> numeric_fields(const SurfaceParameters& surface) {
  const auto& [seed, budget, roughness, sea, grammar, map, range] = surface;
  const auto& [radius, gravity, air, kelvins, iciness, erosion, density, drainage, shares] =
      grammar;
  const auto& [continents, belts, volcanoes, relief, ice, craters] = shares;
  const double width = map ? map->width : 0;
  const double height = map ? map->height : 0;
  return {budget,  roughness, sea.value_or(-1), radius,   gravity,    air,         kelvins,
          iciness, erosion,   density,          drainage, continents, belts,       volcanoes,
          relief,  ice,       craters,          width,    height,     range.black, range.white};
}

}  // namespace offstage::universe
