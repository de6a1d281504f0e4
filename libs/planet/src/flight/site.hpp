#pragma once

#include "flight/pilot.hpp"

namespace offstage::planet::detail {

/// It faces north.
Site site_at(universe::LatLon place);

/// Looks over a few coarse tiles for rugged ground. The site is on water and faces a peak, or with
/// no water is on a peak and faces down.
Job<Site> find_scenery(universe::HeightfieldSource& source, universe::SurfaceParameters surface);

/// The unit vector to a sun that is low and to one side there, which shows the relief best.
Vec3 sun_over(const Site& site);

}  // namespace offstage::planet::detail
