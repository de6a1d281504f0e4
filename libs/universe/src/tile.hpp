#pragma once

#include "gather.hpp"
#include "offstage/universe/detail/sketch.hpp"
#include "offstage/universe/heightfield.hpp"

// Lays a valid request's samples out for the kernel, and its results out for the response.
namespace offstage::universe {

/// The craters of the rungs that are quicker listed once than hashed at every sample.
GatheredCraters gather_for_tile(const Sketch& sketch, const HeightfieldRequest& request);

Heightfield make_tile(const Sketch& sketch, const HeightfieldRequest& request,
                      const GatheredCraters& gathered);

}  // namespace offstage::universe
