#include "sampling/describe.hpp"

#include <cmath>
#include <numeric>

#include "offstage/universe/detail/inland.hpp"
#include "sampling/basins.hpp"
#include "sampling/filters.hpp"
#include "sampling/gaps.hpp"

namespace offstage::elevation {
namespace {

using universe::LatLon;

/// Five times the height makes a slope of 17 degrees at its steepest.
double feather_for(const Survey& survey, const Shape& shape, int level) {
  const double pixel = std::ldexp(std::max(shape.pixel_width, shape.pixel_height), level);
  return std::max({5.0 * survey.highest, -5.0 * survey.lowest, 2000.0, 4 * pixel});
}

/// The raster with room for its feather. It may be too large for a Rect.
Point margin_for(const Survey& survey, const Shape& shape, int level) {
  const double feather = std::ldexp(feather_for(survey, shape, level), -level);
  return {std::ceil(feather / shape.pixel_width) + full_weight_margin + 3,
          std::ceil(feather / shape.pixel_height) + full_weight_margin + 3};
}

int summary_level(const Survey& survey, const Shape& shape) {
  constexpr double most_pixels = 1 << 18;
  constexpr int last_level = 28;
  for (int level = survey.level; level <= last_level; ++level) {
    const Rect area = shape.area(level);
    const Point margin = margin_for(survey, shape, level);
    if ((area.width + 2 * margin.x) * (area.height + 2 * margin.y) <= most_pixels) return level;
  }
  refuse("its pixels are too narrow on the ground");
}

/// A plane of the survey, taken to that level and laid in that area.
Plane spread(const Plane& plane, int levels, const Shape& shape, int level, const Rect& area,
             bool takes_least) {
  Plane coarse = Plane::of(plane.area.coarser(levels), no_data);
  Plane counts = Plane::of(coarse.area, 0);
  for_each_pixel(plane.area, [&](int x, int y) {
    const float metres = plane.at(x, y);
    if (std::isnan(metres)) return;
    float& value = coarse.at(x >> levels, y >> levels);
    const float count = ++counts.at(x >> levels, y >> levels);
    if (count == 1) value = metres;
    value = takes_least ? std::min(value, metres) : value + (metres - value) / count;
  });
  Plane laid = Plane::of(area, no_data);
  for_each_pixel(area, [&](int x, int y) {
    const int column = shape.column(level, x);
    const int row = shape.row(level, y);
    if (coarse.area.holds(column, row)) laid.at(x, y) = coarse.at(column, row);
  });
  return laid;
}

/// The least of each pixel is used, so that the sea runs up inlets that are narrower than one.
Buffer<std::uint8_t> inland_bits(const Raster& raster, const Survey& survey, const Gaps& gaps,
                                 int levels, bool is_earth) {
  Plane least{survey.least.area, Buffer(survey.least.values)};
  for_each_pixel(least.area, [&](int x, int y) {
    if (!std::isnan(least.at(x, y))) return;
    const bool is_void =
        gaps.sea.at(x >> levels, y >> levels) == 0 && !is_near(gaps.open, x >> levels, y >> levels);
    if (is_void) least.at(x, y) = 1;
  });
  if (is_earth) {
    fill_known_basins(least, raster, survey.level);
    fill_polders(least);
  }
  const auto inland =
      universe::find_inland(least.values, least.area.width, raster.shape().is_globe);
  std::vector<std::uint8_t> bits((inland.size() + 7) / 8);
  for (std::size_t i = 0; i < inland.size(); ++i) bits[i / 8] |= inland[i] << i % 8;
  return bits;
}

Summary summarise(const Raster& raster, const Survey& survey, bool is_earth) {
  const Shape shape = raster.shape();
  const int level = summary_level(survey, shape);
  const int levels = level - survey.level;
  const Point margin = margin_for(survey, shape, level);
  const Rect area{-static_cast<int>(margin.x), -static_cast<int>(margin.y),
                  shape.area(level).width + 2 * static_cast<int>(margin.x),
                  shape.area(level).height + 2 * static_cast<int>(margin.y)};
  Gaps gaps = find_gaps(spread(survey.least, levels, shape, level, area, true), shape, level);
  Summary summary{.level = level,
                  .weight = weight_of(gaps.open, shape, level, feather_for(survey, shape, level)),
                  .inland_level = survey.level,
                  .inland = inland_bits(raster, survey, gaps, levels, is_earth),
                  .is_exact = survey.is_exact};
  Plane metres = spread(survey.mean, levels, shape, level, area, false);
  constexpr double past_any_body = 1e8;
  summary.distance = distance_to_data(metres, std::ldexp(shape.pixel_width, level),
                                      std::ldexp(shape.pixel_height, level), past_any_body);
  for_each_pixel(area, [&](int x, int y) {
    if (std::isnan(metres.at(x, y)) && gaps.sea.at(x, y) != 0) metres.at(x, y) = 0;
  });
  fill_holes(metres);
  summary.sea = std::move(gaps.sea);
  summary.metres.push_back(std::move(metres));
  while (std::min(summary.metres.back().area.width, summary.metres.back().area.height) > 16) {
    summary.metres.push_back(halved(summary.metres.back()));
  }
  return summary;
}

double steepest_of(const Survey& survey, const Shape& shape) {
  const Plane& mean = survey.mean;
  double steepest = 0;
  for_each_pixel(mean.area, [&](int x, int y) {
    const double east = std::abs(mean.nearest(x + 1, y) - mean.at(x, y)) / shape.pixel_width;
    const double south = std::abs(mean.nearest(x, y + 1) - mean.at(x, y)) / shape.pixel_height;
    steepest = std::fmax(steepest, std::fmax(east, south));
  });
  // Ground rises by about the square root of the distance, so finer pixels are steeper than these.
  return steepest / std::sqrt(std::ldexp(1, survey.level));
}

/// Bounds that hold that area of that level.
universe::Bounds reach_of(const Raster& raster, const Rect& area, int level) {
  constexpr int steps = 32;
  std::vector<Point> points;
  for_each_pixel({0, 0, steps + 1, steps + 1}, [&](int i, int j) {
    points.push_back({std::ldexp(area.x + 1.0 * area.width * i / steps, level),
                      std::ldexp(area.y + 1.0 * area.height * j / steps, level)});
  });
  universe::Bounds reach{90, -180, -90, 180};
  std::vector<double> longitudes;
  for (const LatLon place : raster.to_places(points)) {
    if (!std::isfinite(place.lat + place.lon)) return {};
    reach.south = std::min(reach.south, place.lat);
    reach.north = std::max(reach.north, place.lat);
    longitudes.push_back(std::remainder(place.lon, 360));
  }
  const auto holds = [&](LatLon pole) {
    const Point at = raster.to_pixels({&pole, 1})[0];
    return at.x >= points.front().x && at.x <= points.back().x && at.y >= points.front().y &&
           at.y <= points.back().y;
  };
  // An edge may bulge between two of the points.
  const double spare = (reach.north - reach.south) / 100;
  reach.south = holds({-90, 0}) ? -90 : std::max(reach.south - spare, -90.0);
  reach.north = holds({90, 0}) ? 90 : std::min(reach.north + spare, 90.0);

  std::ranges::sort(longitudes);
  longitudes.push_back(longitudes.front() + 360);
  std::vector<double> gaps(longitudes.size());
  std::adjacent_difference(longitudes.begin(), longitudes.end(), gaps.begin());
  const auto after = std::max_element(gaps.begin() + 1, gaps.end()) - gaps.begin();
  if (gaps[after] < 30 || reach.south == -90 || reach.north == 90) return reach;
  const double spare_degrees = (360 - gaps[after]) / 100;
  reach.west = std::remainder(longitudes[after] - spare_degrees, 360);
  reach.east = std::remainder(longitudes[after - 1] + spare_degrees, 360);
  return reach;
}

}  // namespace

void describe(const Raster& raster, const Survey& survey, Source& source) {
  const Shape shape = raster.shape();
  const bool is_earth = std::abs(source.radius - Options().radius) < 20e3;
  source.summary = summarise(raster, survey, is_earth);
  source.pixel_metres = std::max(shape.pixel_width, shape.pixel_height);
  const bool has_sea = std::ranges::contains(source.summary.sea.values, 1);
  source.lowest = has_sea ? std::min(survey.lowest, 0.0F) : survey.lowest;
  source.highest = has_sea ? std::max(survey.highest, 0.0F) : survey.highest;
  source.steepest = steepest_of(survey, shape);
  source.reach = reach_of(raster, source.summary.weight.area, source.summary.level);
  if (!survey.summit) return;
  const LatLon summit = raster.to_places({&*survey.summit, 1})[0];
  if (!std::isfinite(summit.lat + summit.lon)) return;
  source.summit = {std::clamp(summit.lat, -90.0, 90.0), std::remainder(summit.lon, 360)};
}

}  // namespace offstage::elevation
