#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "coverage.hpp"
#include "hash.hpp"
#include "offstage/universe/selection.hpp"

namespace offstage::universe {
namespace {

constexpr Shell moon{1737e3, 14e3, 16};

int deepest(const Selection& selection) {
  return std::ranges::max(selection.tiles, {}, &Region::level).level;
}

TEST(Selection, TheStandardLensHas848PixelsARadian) {
  EXPECT_NEAR(Lens{}.pixels_per_radian(), 848, 0.5);
}

TEST(Selection, IsEmptyWhileTheReliefCoversUnderEightPixels) {
  const double altitude = moon.relief * Lens{}.pixels_per_radian() / 8;
  EXPECT_TRUE(select_tiles({moon.radius + altitude * 1.01, 0, 0}, moon).tiles.empty());
  EXPECT_FALSE(select_tiles({moon.radius + altitude * 0.99, 0, 0}, moon).tiles.empty());
  EXPECT_FALSE(select_tiles({1e9, 0, 0}, moon, {}, {.least_relief_pixels = 0}).tiles.empty());
}

TEST(Selection, CoversWhatCanBeSeenFinelyEnoughWithNoOverlapOrTwoLevelStep) {
  Draws draws(seed_from_text("selection"));
  for (const Vec3 site : {Vec3{1, 1, 1}, {-1, 0.3, 1}, {0, -1, 0}, draws.direction()}) {
    for (const double altitude : {-20e3, 2.0, 30e3, 900e3}) {
      const Vec3 up = normalized(site);
      const Vec3 eye = up * (moon.radius + altitude);
      const Selection selection = select_tiles(eye, moon);
      const Coverage coverage(selection.tiles);
      EXPECT_FALSE(selection.saturated);
      EXPECT_EQ(coverage.fault(), "");
      for (int k = 0; k < 200; ++k) {
        const Vec3 toward = normalized(up + draws.direction() * std::pow(2, draws.between(-18, 0)));
        const auto tile = coverage.holder(locate(toward, max_level).region);
        // A peak there is above the eye's own horizon plane, or the eye is above its.
        const bool shows = dot(toward, up) * (moon.radius + std::max(altitude, moon.relief)) >
                           moon.radius - moon.relief;
        ASSERT_TRUE(tile || !shows);
        if (!tile || tile->level == moon.floor) continue;
        const double cell = nominal_side(tile->level, moon.radius) / 64;
        ASSERT_LE(cell / shell_distance(eye, toward, moon) * 847, 16);
      }
      EXPECT_FALSE(coverage.holder(locate(up * -1, max_level).region));
    }
  }
}

TEST(Selection, MeasuresToTheShellAndStopsAtTheFloor) {
  EXPECT_EQ(deepest(select_tiles({0, moon.radius + moon.relief, 0}, moon)), moon.floor);
  EXPECT_EQ(deepest(select_tiles({0, moon.radius + moon.relief + 1000, 0}, moon)), 12);
  EXPECT_EQ(deepest(select_tiles({0, moon.radius, 1}, {moon.radius, 1, 99})), max_level);
}

TEST(Selection, TheCapCoarsensItButKeepsTheOneLevelRule) {
  const Vec3 eye = normalized({1, 0.2, 0.9}) * moon.radius;
  for (const int cap : {1, 40, 400}) {
    const Selection selection = select_tiles(eye, moon, {}, {.tile_cap = cap});
    EXPECT_TRUE(selection.saturated);
    EXPECT_LE(std::ssize(selection.tiles), std::max(cap, face_count));
    EXPECT_GE(std::ssize(selection.tiles), cap / 2);
    EXPECT_EQ(Coverage(selection.tiles).fault(), "");
  }
  EXPECT_EQ(deepest(select_tiles(eye, moon, {.height = 4320})), moon.floor);
}

}  // namespace
}  // namespace offstage::universe
