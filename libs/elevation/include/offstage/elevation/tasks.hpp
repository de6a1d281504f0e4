#pragma once

/// @file
/// Experimental: this may change in the next release.

#include "offstage/registry.hpp"

namespace offstage::elevation {

/// What the workers of `open`'s pool must serve. It is in `offstage::elevation`, which natively
/// links GDAL. Serve it in a worker process, so that a file that crashes its reader costs only a
/// job.
Registry tasks();

}  // namespace offstage::elevation
