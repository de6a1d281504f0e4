#pragma once

#include "raster.hpp"

namespace offstage::elevation {

/// Raises to 1 m the low and missing pixels of that level that lie in the Earth's large dry basins.
/// Where a file's edge cuts one, its heights alone cannot tell it from a bay.
void fill_known_basins(Plane& metres, const Raster& raster, int level);

/// SRTM and its like have no sea floor: their sea is level at 0 m, and what lies lower is land, as
/// behind a dike. In such a raster, this raises that land to 1 m, and marks the sea as `no_data`.
void fill_polders(Plane& least);

}  // namespace offstage::elevation
