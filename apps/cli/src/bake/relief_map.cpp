#include "bake/relief_map.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numbers>
#include <stdexcept>
#include <utility>
#include <vector>

#include "offstage/pool.hpp"
#include "offstage/universe/detail/palette.hpp"
#include "world/png.hpp"

namespace offstage::cli::bake {
namespace {

using namespace universe::palette;
using universe::Vec3;
using Pixels = std::vector<std::uint8_t>;
using Rows = std::vector<std::vector<Ground>>;

constexpr int band_rows = 64;

/// In pixels. A band needs that many rows and columns beyond it, and one more for slopes.
constexpr int blur_radius = 4;
constexpr int margin = blur_radius + 1;

/// Slopes are exaggerated until the body's mean one is this steep, so that any body reads at any
/// level. Nearly flat ones, in metres a radian, are left nearly flat.
constexpr float drawn_slope = 0.2F;
constexpr float least_slope = 2000;

/// A row of the heights that are lit: blurred, so that ranges and basins show through their own
/// roughness, plus `detail` times the sharp ones.
std::vector<float> shaded_heights(const Rows& rows, int y, float detail) {
  const auto weight = [](int k) {
    return static_cast<float>(margin - std::abs(k)) / (margin * margin);
  };
  const int width = static_cast<int>(rows[y].size());
  std::vector<float> columns(width);
  for (int k = -blur_radius; k <= blur_radius; ++k) {
    for (int x = 0; x < width; ++x) columns[x] += weight(k) * rows[y + k][x].metres;
  }
  std::vector<float> heights(width);
  for (int x = 0; x < width; ++x) heights[x] = detail * rows[y][x].metres;
  for (int k = -blur_radius; k <= blur_radius; ++k) {
    for (int x = blur_radius; x < width - blur_radius; ++x)
      heights[x] += weight(k) * columns[x + k];
  }
  return heights;
}

class Painter {
 public:
  Painter(const LatLonGrid& grid, universe::BodyKind kind, std::optional<double> sea)
      : grid_(grid), kind_(kind), sea_(sea) {}

  /// The band of rows from `top`. Any thread may call this.
  Pixels paint(int top) const {
    const universe::Bounds& bounds = grid_.bounds;
    const double row_degrees = (bounds.north - bounds.south) / grid_.height;
    const double gain = drawn_slope / std::max(grid_.survey.slope, least_slope) / degree / 2;
    const auto north_gain = static_cast<float>(gain / row_degrees);
    const int count = std::min(band_rows, grid_.height - top);
    Pixels pixels(std::size_t{3} * grid_.width * count);
    auto out = pixels.begin();
    Rows rows;
    for (int y = top - margin; y < top + count + margin; ++y) rows.push_back(sample_row(y));
    std::vector<float> above = shaded_heights(rows, margin - 1, grid_.detail);
    std::vector<float> here = shaded_heights(rows, margin, grid_.detail);
    for (int y = margin; y < margin + count; ++y) {
      std::vector<float> below = shaded_heights(rows, y + 1, grid_.detail);
      const double column_degrees =
          std::cos((bounds.north - (top + y - margin + 0.5) * row_degrees) * degree) *
          bounds.width() / grid_.width;
      const auto east_gain = static_cast<float>(gain / column_degrees);
      // Where a pixel is under half as wide as it is high, the shading fades. Or a hill at a pole
      // would be a streak across the map.
      const float fade = std::min(1.0F, std::sqrt(2 * north_gain / east_gain));
      const std::vector<Ground>& row = rows[y];
      for (int x = margin; x < margin + grid_.width; ++x) {
        const float rise = std::abs(row[x + 1].metres - row[x - 1].metres) +
                           std::abs(rows[y - 1][x].metres - rows[y + 1][x].metres);
        const float land = sea_ ? land_share(row[x], rise / 2) : 1;
        const float calm = 1 - 0.85F * land * fresh_share(row[x]);
        const Colour colour =
            lit(colour_of(row[x], land), (here[x + 1] - here[x - 1]) * east_gain,
                (above[x] - below[x]) * north_gain, fade * relief_strength(land) * calm);
        for (const float part : {colour.red, colour.green, colour.blue}) {
          *out++ = static_cast<std::uint8_t>(std::lrint(part));
        }
      }
      above = std::exchange(here, std::move(below));
    }
    return pixels;
  }

 private:
  /// With its margins. Heights are above the sea.
  std::vector<Ground> sample_row(int y) const {
    std::vector<Ground> row;
    row.reserve(grid_.width + 2 * margin);
    for (int x = -margin; x < grid_.width + margin; ++x) {
      row.push_back(grid_.at(x, y));
      row.back().metres -= static_cast<float>(sea_.value_or(0));
    }
    return row;
  }

  Colour colour_of(const Ground& ground, float land) const {
    return sea_ ? shore_colour(ground, land) : dry_colour(kind_, ground, grid_.survey);
  }

  const LatLonGrid& grid_;
  universe::BodyKind kind_;
  std::optional<double> sea_;
};

}  // namespace

LatLonGrid grid_of(const CubeMap& cube, int level) {
  const int width = 256 << std::clamp(level, 2, 4);
  std::vector<Vec3> equator;
  std::vector<Vec3> meridian;
  for (int k = -margin; k < width + margin; ++k) {
    equator.push_back(universe::direction({.lon = (k + 0.5) * 360 / width - 180}));
    // A row beyond a pole comes down its other side.
    meridian.push_back(universe::direction({.lat = 90 - (k + 0.5) * 360 / width}));
  }
  const auto at = [&cube, equator, meridian](int x, int y) {
    const Vec3& outward = equator[x + margin];
    const Vec3& along = meridian[y + margin];
    return cube.at({outward.x * along.x, along.y, outward.z * along.x});
  };
  // Less detail where texels are wider than pixels, or the grain of the cube would show.
  const float texels = 4 * static_cast<float>(cube.span()) / static_cast<float>(width);
  return {{}, width, width / 2, cube.survey(), 0.5F * texels * texels, at};
}

LatLonGrid grid_of(const AreaMap& area) {
  return {area.bounds(), area.width(), area.height(),
          area.survey(), 1.5F,         [&area](int x, int y) { return area.at(x, y); }};
}

std::string draw_relief_map(const LatLonGrid& grid, universe::BodyKind kind,
                            std::optional<double> sea, int workers) {
  const int height = grid.height;
  const Painter painter(grid, kind, sea);
  Pool pool(threads(Registry()), {.workers = workers});
  // Bands are painted a little ahead of the encoder, so the whole picture is never in memory.
  std::deque<Job<Pixels>> ahead;
  int next_top = 0;
  Result<Pixels> band;
  return encode_png(grid.width, height, [&] {
    for (; next_top < height && std::ssize(ahead) <= workers; next_top += band_rows) {
      ahead.push_back(pool.submit([&painter, top = next_top] { return painter.paint(top); }));
    }
    band = ahead.front().get();
    ahead.pop_front();
    if (!band) throw std::runtime_error("cannot paint the map: " + band.error().message);
    return std::span<const std::uint8_t>(*band);
  });
}

}  // namespace offstage::cli::bake
