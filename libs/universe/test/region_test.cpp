#include "offstage/universe/region.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "hash.hpp"

namespace offstage::universe {
namespace {

TEST(Region, FacesFollowTheirAxes) {
  const double u = 0.5;
  const double v = -0.25;
  const std::array<Vec3, 6> points{
      {{1, v, -u}, {-1, v, u}, {u, 1, -v}, {u, -1, v}, {u, v, 1}, {-u, v, -1}}};
  for (int face = 0; face < face_count; ++face) {
    EXPECT_EQ(direction({.face = face}, 0.75, 0.375), normalized(points[face])) << face;
  }
}

TEST(Region, LocateInvertsDirectionAtEveryLevel) {
  Draws draws(seed_from_text("locate"));
  for (int k = 0; k < 500; ++k) {
    const Vec3 toward = draws.direction();
    const auto [region, s, t] = locate(toward * 7, k % (max_level + 1));
    ASSERT_TRUE(is_valid(region));
    ASSERT_TRUE(s >= 0 && s <= 1 && t >= 0 && t <= 1);
    ASSERT_LT(length(direction(region, s, t) - toward), 1e-14);
  }
}

TEST(Region, TiesGoToXThenY) {
  EXPECT_EQ(locate({1, 1, 1}, 3).region, (Region{0, 3, 0, 7}));
  EXPECT_EQ(locate({0, -1, 1}, 0).region.face, 3);
}

TEST(Region, ChildrenAreTheQuartersOfTheirParent) {
  const Region region{3, 4, 5, 9};
  const auto quarters = children(region);
  for (const Region& child : quarters) EXPECT_EQ(parent(child), region);
  EXPECT_EQ(direction(quarters[1], 0, 1), direction(region, 0.5, 0.5));
  EXPECT_EQ(direction(quarters[2], 1, 0), direction(region, 0.5, 0.5));
  EXPECT_EQ(parent({.face = 5}), Region{.face = 5});
  EXPECT_DOUBLE_EQ(nominal_side(3, 16), std::numbers::pi);
}

void expect_mutual_neighbours(const Region& region, std::size_t count) {
  const std::vector<Region> found = neighbors(region);
  EXPECT_EQ(found.size(), count);
  for (const Region& other : found) {
    EXPECT_TRUE(std::ranges::contains(neighbors(other), region));
    EXPECT_LT(length(direction(other, 0.5, 0.5) - direction(region, 0.5, 0.5)),
              2 * nominal_side(region.level, 1));
  }
}

TEST(Region, HasEightNeighboursButSevenAtACubeCorner) {
  for (int face = 0; face < face_count; ++face) {
    expect_mutual_neighbours({.face = face}, 4);
    for (const int level : {2, 9, max_level}) {
      const int last = (1 << level) - 1;
      for (const int i : {0, 1, last - 1, last}) {
        for (const int j : {0, 1, last - 1, last}) {
          expect_mutual_neighbours({face, level, i, j}, i % last == 0 && j % last == 0 ? 7 : 8);
        }
      }
    }
  }
}

TEST(LatLon, ZeroIsPlusXEastIsMinusZAndNorthIsPlusY) {
  EXPECT_EQ(direction(LatLon{0, 0}), (Vec3{1, 0, 0}));
  EXPECT_EQ(direction(LatLon{0, 90}), (Vec3{0, 0, -1}));
  EXPECT_EQ(direction(LatLon{90, 12}), (Vec3{0, 1, 0}));
}

TEST(LatLon, AgreesWithThePlatformsTrigonometry) {
  Draws draws(seed_from_text("angles"));
  for (int k = 0; k < 2000; ++k) {
    const Vec3 toward = draws.direction();
    const LatLon place = lat_lon(toward);
    ASSERT_NEAR(place.lat * std::numbers::pi / 180, std::asin(toward.y), 1e-13);
    ASSERT_NEAR(place.lon * std::numbers::pi / 180, std::atan2(-toward.z, toward.x), 1e-14);
    ASSERT_LT(length(direction(place) - toward), 1e-14);
  }
}

}  // namespace
}  // namespace offstage::universe
