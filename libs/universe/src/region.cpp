#include "offstage/universe/region.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "cube.hpp"
#include "offstage/universe/detail/portable_math.hpp"

namespace offstage::universe {
namespace {

struct FacePoint {
  int face;
  double u;
  double v;
};

FacePoint project(Vec3 p) {
  const double x = std::abs(p.x);
  const double y = std::abs(p.y);
  const double z = std::abs(p.z);
  if (x >= y && x >= z) return {p.x > 0 ? 0 : 1, -p.z / p.x, p.y / x};
  if (y >= z) return {p.y > 0 ? 2 : 3, p.x / y, -p.z / p.y};
  return {p.z > 0 ? 4 : 5, p.x / p.z, p.y / z};
}

/// The far edge belongs to the last cell. NaN, from a zero vector, lands in the first.
int cell_at(double position, int cells) {
  return position > 0 ? std::min(static_cast<int>(position), cells - 1) : 0;
}

/// A position inside the cell `step` away. Beyond a face's edge the plane parts from the cube, so
/// the step there is short, or it would slide into the next row.
double step_into(int cell, int step, int cells) {
  if (cell + step < 0) return -0.125;
  return cell + step >= cells ? 1.125 : step + 0.5;
}

}  // namespace

bool is_valid(const Region& region) {
  const auto [face, level, i, j] = region;
  return face >= 0 && face < face_count && level >= 0 && level <= max_level &&
         std::min(i, j) >= 0 && std::max(i, j) < (1 << level);
}

std::array<Region, 4> children(const Region& region) {
  const auto [face, level, i, j] = region;
  return {{{face, level + 1, 2 * i, 2 * j},
           {face, level + 1, 2 * i + 1, 2 * j},
           {face, level + 1, 2 * i, 2 * j + 1},
           {face, level + 1, 2 * i + 1, 2 * j + 1}}};
}

Region parent(const Region& region) {
  return {region.face, std::max(region.level - 1, 0), region.i / 2, region.j / 2};
}

Region neighbour(const Region& region, int di, int dj) {
  const Region beside{region.face, region.level, region.i + di, region.j + dj};
  if (is_valid(beside)) return beside;
  const int cells = 1 << region.level;
  const Vec3 inside =
      direction(region, step_into(region.i, di, cells), step_into(region.j, dj, cells));
  return locate(inside, region.level).region;
}

std::vector<Region> neighbors(const Region& region) {
  std::vector<Region> found;
  found.reserve(8);
  for (const int dj : {-1, 0, 1}) {
    for (const int di : {-1, 0, 1}) {
      const Region other = neighbour(region, di, dj);
      if (other != region && !std::ranges::contains(found, other)) found.push_back(other);
    }
  }
  return found;
}

double nominal_side(int level, double radius) {
  return std::numbers::pi / 2 * radius / (1 << level);
}

Vec3 direction(const Region& region, double s, double t) {
  const double cells = 1 << region.level;
  return normalized(
      cube_point(region.face, 2 * (region.i + s) / cells - 1, 2 * (region.j + t) / cells - 1));
}

Vec3 direction(LatLon place) {
  const SineCosine lat = sine_cosine(place.lat);
  const SineCosine lon = sine_cosine(place.lon);
  return {lat.cosine * lon.cosine, lat.sine, -lat.cosine * lon.sine};
}

RegionPoint locate(Vec3 toward, int level) {
  const auto [face, u, v] = project(toward);
  const int cells = 1 << level;
  const double along_i = (u + 1) / 2 * cells;
  const double along_j = (v + 1) / 2 * cells;
  const Region region{face, level, cell_at(along_i, cells), cell_at(along_j, cells)};
  return {region, along_i - region.i, along_j - region.j};
}

LatLon lat_lon(Vec3 toward) {
  const auto [x, y, z] = toward;
  return {angle_degrees(y, std::sqrt(x * x + z * z)), angle_degrees(-z, x)};
}

}  // namespace offstage::universe
