#include "bake/relief_map.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numbers>
#include <stdexcept>
#include <vector>

#include "bake/palette.hpp"
#include "bake/png.hpp"
#include "offstage/pool.hpp"

namespace offstage::cli::bake {
namespace {

using universe::Vec3;
using Pixels = std::vector<std::uint8_t>;

constexpr int band_rows = 32;

/// Slopes are exaggerated until the body's mean one is this steep, so that any body reads at any
/// level. Nearly flat ones, in metres a radian, are left nearly flat.
constexpr float drawn_slope = 0.2F;
constexpr float least_slope = 2000;

/// How much of the shading shows through water.
constexpr float sea_relief = 0.55F;

constexpr Colour shadow{14, 18, 36};
constexpr Colour sunlight{255, 251, 238};

/// The sun is in the north-west, as on a printed map. Level ground keeps its colour.
Colour lit(Colour colour, float rise_east, float rise_north, float strength) {
  const float steepness = std::sqrt(rise_east * rise_east + rise_north * rise_north);
  // Within -1 and 1 however steep, so that mountains keep their detail.
  const float facing = (rise_east - rise_north) / std::numbers::sqrt2_v<float> / (1 + steepness);
  const float light = strength * (facing - 0.12F * steepness / (1 + steepness));
  return light < 0 ? mix(colour, shadow, -0.85F * light) : mix(colour, sunlight, 0.6F * light);
}

class Painter {
 public:
  Painter(const CubeMap& cube, universe::BodyKind kind, std::optional<double> sea, int width)
      : cube_(cube), survey_(cube.survey()), kind_(kind), sea_(sea), width_(width) {
    for (int x = 0; x < width; ++x) {
      equator_.push_back(universe::direction({.lon = (x + 0.5) * 360 / width - 180}));
    }
  }

  /// The band of rows from `top`. Any thread may call this.
  Pixels paint(int top) const {
    const auto pixel_angle = static_cast<float>(2 * std::numbers::pi / width_);
    const float gain = drawn_slope / std::max(survey_.slope, least_slope) / pixel_angle;
    Pixels pixels(std::size_t{3} * width_ * band_rows);
    auto out = pixels.begin();
    std::vector<Ground> above = sample_row(top - 1);
    std::vector<Ground> row = sample_row(top);
    for (int y = top; y < top + band_rows; ++y) {
      std::vector<Ground> below = sample_row(y + 1);
      const auto east_gain = static_cast<float>(gain / meridian_at(y).x);
      for (int x = 0; x < width_; ++x) {
        const Ground& west = row[x == 0 ? width_ - 1 : x - 1];
        const Ground& east = row[x == width_ - 1 ? 0 : x + 1];
        const float rise_east = (east.metres - west.metres) / 2;
        const float rise_north = (above[x].metres - below[x].metres) / 2;
        const float land = land_share(row[x].metres, std::abs(rise_east) + std::abs(rise_north));
        const Colour colour = lit(colour_of(row[x], land), rise_east * east_gain, rise_north * gain,
                                  sea_relief + (1 - sea_relief) * land);
        for (const float part : {colour.red, colour.green, colour.blue}) {
          *out++ = static_cast<std::uint8_t>(std::lrint(part));
        }
      }
      above = std::exchange(row, std::move(below));
    }
    return pixels;
  }

 private:
  /// Where a row crosses longitude 0. A row beyond a pole comes down its other side.
  Vec3 meridian_at(int y) const {
    return universe::direction({.lat = 90 - (y + 0.5) * 360 / width_});
  }

  /// Heights are above the sea.
  std::vector<Ground> sample_row(int y) const {
    const Vec3 meridian = meridian_at(y);
    std::vector<Ground> row;
    row.reserve(width_);
    for (const Vec3& outward : equator_) {
      row.push_back(cube_.at({outward.x * meridian.x, meridian.y, outward.z * meridian.x}));
      row.back().metres -= static_cast<float>(sea_.value_or(0));
    }
    return row;
  }

  /// How much of a pixel is dry, given how far the ground rises across it. This smooths coasts.
  float land_share(float metres, float rise) const {
    if (!sea_ || metres >= rise / 2) return 1;
    return metres <= -rise / 2 ? 0 : 0.5F + metres / rise;
  }

  Colour colour_of(const Ground& ground, float land) const {
    if (!sea_) return dry_colour(kind_, ground, survey_);
    if (land == 0) return sea_colour(ground);
    return land == 1 ? land_colour(ground) : mix(sea_colour(ground), land_colour(ground), land);
  }

  const CubeMap& cube_;
  Survey survey_;
  universe::BodyKind kind_;
  std::optional<double> sea_;
  int width_;
  /// The direction of each column.
  std::vector<Vec3> equator_;
};

}  // namespace

int map_width(int level) { return 256 << std::clamp(level, 2, 4); }

std::string draw_relief_map(const CubeMap& cube, universe::BodyKind kind, std::optional<double> sea,
                            int width, int workers) {
  const int height = width / 2;
  const Painter painter(cube, kind, sea, width);
  Pool pool(threads(Registry()), {.workers = workers});
  // Bands are painted a little ahead of the encoder, so the whole picture is never in memory.
  std::deque<Job<Pixels>> ahead;
  int next_top = 0;
  Result<Pixels> band;
  return encode_png(width, height, [&] {
    for (; next_top < height && std::ssize(ahead) <= 2L * workers; next_top += band_rows) {
      ahead.push_back(pool.submit([&painter, top = next_top] { return painter.paint(top); }));
    }
    band = ahead.front().get();
    ahead.pop_front();
    if (!band) throw std::runtime_error("cannot paint the map: " + band.error().message);
    return std::span<const std::uint8_t>(*band);
  });
}

}  // namespace offstage::cli::bake
