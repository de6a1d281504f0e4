#pragma once

#include "offstage/universe/region.hpp"

namespace offstage::universe {

/// The point (u, v) on the plane of a face. The face itself runs from -1 to 1.
inline Vec3 cube_point(int face, double u, double v) {
  switch (face) {
    case 0:
      return {1, v, -u};
    case 1:
      return {-1, v, u};
    case 2:
      return {u, 1, -v};
    case 3:
      return {u, -1, v};
    case 4:
      return {u, v, 1};
    default:
      return {-u, v, -1};
  }
}

/// The region of the same level that is `di` and `dj` away, each from -1 to 1, on any face.
Region neighbour(const Region& region, int di, int dj);

}  // namespace offstage::universe
