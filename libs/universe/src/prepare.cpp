#include "offstage/universe/prepare.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "offstage/universe/detail/limits.hpp"
#include "offstage/universe/detail/memo.hpp"
#include "sampling.hpp"

namespace offstage::universe {
namespace {

constexpr std::size_t probe_count = 24;
/// The places searched for land to put the probes on.
constexpr int scouts = 4096;
constexpr double quiet_metres = 0.5;
constexpr int quiet_run = 3;

std::vector<Vec3> golden_spiral(int count) {
  constexpr double golden_degrees = 137.50776405003785;
  std::vector<Vec3> points;
  points.reserve(count);
  for (int k = 0; k < count; ++k) {
    const double y = 1 - (2.0 * k + 1) / count;
    const auto [sine, cosine] = sine_cosine(k * golden_degrees);
    const double ring = std::sqrt(1 - y * y);
    points.push_back({ring * cosine, y, ring * sine});
  }
  return points;
}

bool is_dry(const Sample& at) { return at.ground >= at.water; }

/// Spread over the land, so that a few islands are not missed. There are none if all is water.
std::vector<Vec3> find_probes(const Sketch& sketch) {
  const std::vector<Vec3> places = golden_spiral(scouts);
  const std::vector<Sample> samples = sample(sketch, Field::canonical, places);
  std::vector<Vec3> land;
  for (int k = 0; k < scouts; ++k) {
    if (is_dry(samples[k])) land.push_back(places[k]);
  }
  if (land.size() <= probe_count) return land;
  std::vector<Vec3> probes(probe_count);
  for (std::size_t k = 0; k < probe_count; ++k) {
    probes[k] = land[(2 * k + 1) * land.size() / (2 * probe_count)];
  }
  return probes;
}

/// Whether the middle of each probe's grid cell is near the mean of its corners, with some land.
bool is_quiet(const Sketch& sketch, const std::vector<Vec3>& probes, int level, int cells) {
  std::vector<Vec3> points;
  for (const Vec3& probe : probes) {
    const auto [region, s, t] = locate(probe, level);
    for (const auto& [ds, dt] : {std::pair{0.5, 0.5}, {0, 0}, {1, 0}, {0, 1}, {1, 1}}) {
      points.push_back(direction(region, (std::floor(s * cells) + ds) / cells,
                                 (std::floor(t * cells) + dt) / cells));
    }
  }
  const std::vector<Sample> samples = sample(sketch, Field::drawn, points);
  const auto top = [&](std::size_t k) { return std::max(samples[k].ground, samples[k].water); };
  for (std::size_t k = 0; k < samples.size(); k += 5) {
    const double mean = (top(k + 1) + top(k + 2) + top(k + 3) + top(k + 4)) / 4;
    if (std::abs(top(k) - mean) > quiet_metres) return false;
  }
  return std::ranges::any_of(samples, is_dry);
}

int detail_floor(const Sketch& sketch, int resolution) {
  const std::vector<Vec3> probes = find_probes(sketch);
  // A world of water is flat from level 0.
  if (probes.empty()) return 1;
  int first_quiet = 0;
  for (int level = 0; level < first_quiet + quiet_run && level <= max_level; ++level) {
    if (!is_quiet(sketch, probes, level, resolution - 1)) first_quiet = level + 1;
  }
  return std::min(first_quiet + 1, max_level);
}

double relief_of(const SurfaceParameters& surface) {
  if (!surface.elevationMap) return surface.maxElevation;
  return std::max(surface.maxElevation, map_relief(surface));
}

}  // namespace

Result<PreparedSurface> PrepareSurface::run(const Request& request, Context& /*context*/) {
  return validate(request.surface)
      .and_then([&] { return validate(HeightfieldRequest{.resolution = request.resolution}); })
      .and_then([&] { return sketch_of(request.surface); })
      .transform([&](const Sketch* sketch) {
        return PreparedSurface{detail_floor(*sketch, request.resolution), sketch->drainage,
                               relief_of(request.surface)};
      });
}

PrepareSurface::Request PrepareSurface::example() {
  return {.surface = make_surface(seed_from_text("example"), BodyKind::moon)};
}

}  // namespace offstage::universe
