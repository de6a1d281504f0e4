#include "flight/site.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "offstage/compose.hpp"
#include "offstage/coroutine.hpp"

namespace offstage::planet::detail {
namespace {

constexpr int candidates = 64;
constexpr int candidate_level = 8;
constexpr int candidate_side = 13;

Site site_facing(Vec3 up, Vec3 toward) {
  // At a pole there is no north.
  if (length(cross(up, toward)) < 1e-9) toward = {1, 0, 0};
  return {up, normalized(toward - up * dot(toward, up))};
}

double appeal_of(const universe::Heightfield& tile) {
  const bool has_water = !std::ranges::all_of(tile.water, [](float at) { return std::isnan(at); });
  return (tile.maxElevation - tile.minElevation) * (has_water ? 8.0 : 1.0);
}

Site site_in(const universe::Heightfield& tile) {
  const auto place_of = [&](int vertex) {
    const auto [row, column] = std::div(vertex, candidate_side);
    return direction(tile.region, column / (candidate_side - 1.0), row / (candidate_side - 1.0));
  };
  const auto vertices = std::views::iota(0, candidate_side * candidate_side);
  const auto [lowest, highest] =
      std::ranges::minmax(vertices, {}, [&](int vertex) { return tile.elevations[vertex]; });
  const Vec3 peak = place_of(highest);
  const int shore = std::ranges::min(vertices, {}, [&](int vertex) {
    return std::pair(std::isnan(tile.water[vertex]), length(place_of(vertex) - peak));
  });
  if (std::isnan(tile.water[shore])) return site_facing(peak, place_of(lowest));
  return site_facing(place_of(shore), peak);
}

}  // namespace

Site site_at(universe::LatLon place) { return site_facing(direction(place), {0, 1, 0}); }

// NOLINTNEXTLINE(performance-unnecessary-value-param): a coroutine outlives its caller's arguments.
Job<Site> find_scenery(universe::HeightfieldSource& source, universe::SurfaceParameters surface) {
  std::vector<Job<universe::Heightfield>> jobs;
  jobs.reserve(candidates);
  for (int k = 0; k < candidates; ++k) {
    // By the golden angle, and clear of the ice caps.
    const universe::LatLon place{90.0 * k / candidates - 45, std::fmod(137.508 * k, 360) - 180};
    jobs.push_back(source.submit(
        surface, {locate(direction(place), candidate_level).region, candidate_side, 0}));
  }
  const auto tiles = co_await when_all(source.inbox(), std::move(jobs));
  if (!tiles) co_return std::unexpected(tiles.error());
  co_return site_in(*std::ranges::max_element(*tiles, {}, appeal_of));
}

Vec3 sun_over(const Site& site) {
  return normalized(site.up * 0.38 - cross(site.heading, site.up) * 0.92 - site.heading * 0.05);
}

}  // namespace offstage::planet::detail
