#pragma once

#include <optional>

#include "offstage/planet/atmosphere.hpp"
#include "offstage/universe/surface.hpp"
#include "scene/rows.hpp"

namespace offstage::planet::detail {

/// The colours of a body, which follow from its grammar. They are linear.
struct Palette {
  Floats pale_soil{};
  Floats dark_soil{};
  Floats rock{};
  /// Of the whole, from far away.
  Floats plain{};
  float exposure = 1;
  std::optional<BakeAtmosphere::Request> air{};
};

Palette palette_of(const universe::SurfaceParameters& surface);

}  // namespace offstage::planet::detail
