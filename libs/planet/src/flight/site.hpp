#pragma once

#include "flight/pilot.hpp"

namespace offstage::planet::detail {

/// It faces north.
Site site_at(universe::LatLon place);

/// Looks over a few coarse tiles for rugged ground, by water if there is any. It faces uphill.
Job<Site> find_scenery(universe::HeightfieldSource& source, universe::SurfaceParameters surface);

/// The unit vector to a sun that is low and to one side there, which shows the relief best.
Vec3 sun_over(const Site& site);

}  // namespace offstage::planet::detail
