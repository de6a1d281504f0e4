#include "scene/palette.hpp"

#include <algorithm>
#include <cmath>

#include "vectors.hpp"

namespace offstage::planet::detail {
namespace {

Palette ground_of(const universe::SurfaceParameters& surface) {
  if (surface.grammar.iciness > 0.5) {
    return {
        {0.4F, 0.3F, 0.21F}, {0.22F, 0.1F, 0.05F}, {0.26F, 0.3F, 0.34F}, {0.6F, 0.6F, 0.6F}, 0.9F};
  }
  if (surface.seaLevel) {
    return {{0.39F, 0.3F, 0.185F},
            {0.27F, 0.16F, 0.085F},
            {0.135F, 0.127F, 0.118F},
            {0.02F, 0.04F, 0.05F},
            2.8F};
  }
  if (surface.grammar.air > 0) {
    return {{0.4F, 0.21F, 0.105F},
            {0.24F, 0.095F, 0.045F},
            {0.17F, 0.115F, 0.085F},
            {0.3F, 0.14F, 0.07F},
            1.7F};
  }
  return {{0.19F, 0.185F, 0.175F},
          {0.135F, 0.13F, 0.125F},
          {0.16F, 0.16F, 0.165F},
          {0.15F, 0.15F, 0.145F},
          2.1F};
}

}  // namespace

Palette palette_of(const universe::SurfaceParameters& surface) {
  Palette palette = ground_of(surface);
  const universe::Grammar& grammar = surface.grammar;
  if (grammar.air <= 0) return palette;
  // With no rain to wash it out, the air is the colour of the dust in it.
  Haze haze{.thickness = narrow(std::sqrt(grammar.air))};
  if (!surface.seaLevel) haze = {{1, 0.66F, 0.42F}, {0.75F, 0.85F, 1}, 1.5F * haze.thickness};
  // Air stands about 100 km high in the Earth's gravity.
  const double height = 3.2e5 / std::sqrt(grammar.gravity) / grammar.meanRadius;
  palette.air = {haze, narrow(1 + std::clamp(height, 0.002, 0.08)), true};
  return palette;
}

}  // namespace offstage::planet::detail
