#include "sampling.hpp"

#include <algorithm>

namespace offstage::universe {
namespace {

/// Runs `compute` on a patch of the points at a time, and keeps what `read` finds for each.
template <class Compute, class Read>
auto in_patches(std::span<const Vec3> points, Compute compute, Read read) {
  Patch patch{};
  std::vector<decltype(read(patch, 0))> results;
  results.reserve(points.size());
  while (!points.empty()) {
    const int count = static_cast<int>(std::min<std::size_t>(points.size(), patch_size));
    patch.count = (count + widest_vector - 1) / widest_vector * widest_vector;
    for (int k = 0; k < patch.count; ++k) {
      const Vec3 point = points[std::min(k, count - 1)];
      patch.x[k] = point.x;
      patch.y[k] = point.y;
      patch.z[k] = point.z;
    }
    compute(patch);
    for (int k = 0; k < count; ++k) results.push_back(read(patch, k));
    points = points.subspan(count);
  }
  return results;
}

}  // namespace

std::vector<Sample> sample(const Sketch& sketch, Field field, std::span<const Vec3> points) {
  return in_patches(
      points, [&](Patch& patch) { compute_patch(sketch, {}, field, patch); },
      [](const Patch& patch, int k) {
        return Sample{patch.ground[k], patch.water[k], (patch.cover_high[k] & 255) / 255.0};
      });
}

std::vector<Vec3> meandered(const Sketch& sketch, std::span<const Vec3> points) {
  return in_patches(
      points, [&](Patch& patch) { meander_patch(sketch, patch); },
      [](const Patch& patch, int k) { return Vec3{patch.x[k], patch.y[k], patch.z[k]}; });
}

}  // namespace offstage::universe
