#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "offstage/result.hpp"
#include "offstage/universe/surface.hpp"

namespace offstage::cli {

/// An image, as we have read it.
struct ElevationImage {
  universe::ElevationMap map;
  /// For each value that the file can hold, the 16-bit sample that it became.
  std::vector<std::uint16_t> sample_of_value;
};

/// Reads the world files, `.aux.xml` and `.prj` that GIS programs keep beside an image. Fails, with
/// the sidecar's name and the cause, if one says that the image is not the whole globe from 180° W
/// with north on top, that its heights are not those of `range`, or that some of it is no data.
/// A `.msk` is refused unread.
Result<void> check_sidecars(const std::filesystem::path& path, const ElevationImage& image,
                            universe::ElevationRange range);

}  // namespace offstage::cli
