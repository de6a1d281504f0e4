#pragma once

#include <algorithm>
#include <cmath>

#include "offstage/universe/heightfield.hpp"

namespace offstage::planet {

/// How far tiles are from the CPU's. Heights are in shares of the tolerance.
struct Deviation {
  double elevation = 0;
  double water = 0;
  int cover = 0;

  void add(const universe::SurfaceParameters& surface, const universe::Heightfield& tile,
           bool seabed) {
    const auto canon =
        generate_heightfield(surface, {.region = tile.region, .seabed = seabed}).value();
    const auto bed = generate_heightfield(surface, {.region = tile.region, .seabed = true}).value();
    const double half_width =
        universe::nominal_side(tile.region.level, surface.grammar.meanRadius) / 2;
    const double tolerance = 3e-5 * surface.maxElevation + half_width * 0x1p-21;
    const auto note = [&](double& worst, double a, double b) {
      worst = std::isfinite(a - b) ? std::max(worst, std::abs(a - b) / tolerance) : INFINITY;
    };
    for (std::size_t k = 0; k < canon.elevations.size(); ++k) {
      note(elevation, tile.elevations[k], canon.elevations[k]);
    }
    note(elevation, tile.minElevation, canon.minElevation);
    note(elevation, tile.maxElevation, canon.maxElevation);
    // At a shore one may be dry, where the other is too shallow to tell.
    for (std::size_t k = 0; k < canon.water.size(); ++k) {
      const float ground = bed.elevations[(k / 65 + 2) * 69 + k % 65 + 2];
      const auto level = [&](float metres) { return std::isnan(metres) ? ground : metres; };
      note(water, level(tile.water[k]), level(canon.water[k]));
    }
    for (std::size_t k = 0; k < canon.cover.size(); ++k) {
      cover = std::max(cover, std::abs(tile.cover[k] - canon.cover[k]));
    }
  }
};

}  // namespace offstage::planet
