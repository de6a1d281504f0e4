#pragma once

#include "raster.hpp"

namespace offstage::elevation {

/// Raises to 1 m the low and missing pixels of that level that lie in the Earth's large dry basins.
/// Where a file's edge cuts one, its heights alone cannot tell it from a bay.
void fill_known_basins(Plane& metres, const Raster& raster, int level);

}  // namespace offstage::elevation
