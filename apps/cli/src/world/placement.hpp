#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "offstage/result.hpp"
#include "offstage/universe/surface.hpp"

// Where sidecars put an image. An error's message follows the sidecar's name in a sentence.

namespace offstage::cli {

/// In GDAL's order: x is [0] + column * [1] + row * [2], and y is [3] + column * [4] + row * [5],
/// from the image's top left corner.
using GeoTransform = std::array<double, 6>;

/// The scale of an equirectangular projection.
struct MetresPerDegree {
  double east = 0;
  /// Programs differ on whether y is measured along a sphere or the ellipsoid, so it has both.
  std::array<double, 2> north{};
};

/// Takes WKT, a PROJ string, an authority's code, or the lines of an old ESRI `.prj`. Gives nothing
/// for degrees. Fails unless it is in degrees or equirectangular, and centred on Greenwich.
Result<std::optional<MetresPerDegree>> read_coordinate_system(std::string_view description);

/// Fails unless the map is the whole globe from 180° W, with north on top. With no `scale`, the
/// transform is in degrees.
Result<void> check_placement(const GeoTransform& transform,
                             const std::optional<MetresPerDegree>& scale,
                             const universe::ElevationMap& map);

}  // namespace offstage::cli
