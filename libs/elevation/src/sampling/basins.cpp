#include "sampling/basins.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace offstage::elevation {
namespace {

/// Each holds ground below 0 m, and no sea.
constexpr auto known_basins = std::to_array<universe::Bounds>({
    {30.4, 35.15, 33.0, 35.8},     // The Dead Sea and the Jordan
    {28.5, 24.0, 30.6, 31.0},      // Qattara, Siwa and Faiyum
    {33.5, 5.7, 34.7, 8.3},        // Chott Melrhir
    {12.9, 39.9, 14.5, 41.05},     // Danakil
    {11.6, 42.3, 11.8, 42.47},     // Lake Assal
    {40.5, 56.8, 42.6, 58.6},      // Sarygamysh
    {42.3, 88.4, 43.1, 90.2},      // Turpan
    {-29.7, 136.5, -27.0, 138.3},  // Lake Eyre
    {35.7, -117.4, 36.9, -116.4},  // Death Valley
    {32.1, -116.4, 33.9, -115.1},  // The Salton Trough
});

/// The part of `area`, at that level, that may hold the basin.
Rect pixels_round(const universe::Bounds& basin, const Raster& raster, const Rect& area,
                  int level) {
  constexpr int steps = 8;
  std::vector<universe::LatLon> places;
  for_each_pixel({0, 0, steps + 1, steps + 1}, [&](int i, int j) {
    places.push_back({std::lerp(basin.south, basin.north, 1.0 * j / steps),
                      std::lerp(basin.west, basin.east, 1.0 * i / steps)});
  });
  Point least{HUGE_VAL, HUGE_VAL};
  Point most{-HUGE_VAL, -HUGE_VAL};
  for (const Point point : raster.to_pixels(places)) {
    least = {std::fmin(least.x, point.x), std::fmin(least.y, point.y)};
    most = {std::fmax(most.x, point.x), std::fmax(most.y, point.y)};
  }
  const auto within = [&](double finest, int first, int count) {
    return static_cast<int>(std::clamp<double>(std::ldexp(finest, -level), first, first + count));
  };
  const double pixel = std::ldexp(1, level);
  const int x = within(least.x, area.x, area.width);
  const int y = within(least.y, area.y, area.height);
  return {x, y, std::max(within(most.x + pixel, area.x, area.width) - x, 0),
          std::max(within(most.y + pixel, area.y, area.height) - y, 0)};
}

/// The squares of 8 pixels that are all at 0 m.
std::vector<Rect> level_squares(const Plane& metres) {
  constexpr int levels = 3;
  std::vector<Rect> squares;
  for_each_pixel(metres.area.coarser(levels), [&](int column, int row) {
    const Rect square{column << levels, row << levels, 1 << levels, 1 << levels};
    bool is_level = square.within(metres.area).cells() == square.cells();
    for_each_pixel(square, [&](int x, int y) { is_level = is_level && metres.at(x, y) == 0; });
    if (is_level) squares.push_back(square);
  });
  return squares;
}

/// The mean of the heights below 0 m, or 0.
double mean_low_ground(const Plane& metres) {
  double sum = 0;
  double count = 0;
  for (const float height : metres.values) {
    if (height < 0) sum += height, ++count;
  }
  return sum / std::max(count, 1.0);
}

}  // namespace

void fill_known_basins(Plane& metres, const Raster& raster, int level) {
  for (const universe::Bounds& basin : known_basins) {
    std::vector<Point> centres;
    std::vector<float*> heights;
    for_each_pixel(pixels_round(basin, raster, metres.area, level), [&](int x, int y) {
      if (metres.at(x, y) > 0) return;
      centres.push_back({std::ldexp(x + 0.5, level), std::ldexp(y + 0.5, level)});
      heights.push_back(&metres.at(x, y));
    });
    if (centres.empty()) continue;
    auto height = heights.begin();
    for (const auto [lat, lon] : raster.to_places(centres)) {
      const double wrapped = std::remainder(lon, 360);
      if (lat >= basin.south && lat <= basin.north && wrapped >= basin.west &&
          wrapped <= basin.east) {
        **height = 1;
      }
      ++height;
    }
  }
}

void fill_polders(Plane& least) {
  // Deeper ground is a sea floor, and the zeros beside it a margin that reprojecting has left.
  constexpr double deepest_polder = -7;
  const std::vector<Rect> sea = level_squares(least);
  if (sea.empty() || mean_low_ground(least) < deepest_polder) return;
  std::ranges::replace_if(least.values, [](float height) { return height < 0; }, 1);
  for (const Rect& square : sea) least.at(square.x + 1, square.y + 1) = no_data;
}

}  // namespace offstage::elevation
