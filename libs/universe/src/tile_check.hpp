#pragma once

#include <cstddef>

#include "offstage/universe/heightfield.hpp"

namespace offstage::universe {

/// Whether a tile has the region and the array lengths that the request asks for.
inline bool has_shape(const Heightfield& tile, const HeightfieldRequest& request) {
  const std::size_t side = request.resolution;
  const std::size_t bordered = request.resolution + 2 * request.border;
  return tile.region == request.region && tile.resolution == request.resolution &&
         tile.border == request.border && tile.elevations.size() == bordered * bordered &&
         tile.cover.size() == side * side * cover_stride && tile.water.size() == side * side;
}

}  // namespace offstage::universe
