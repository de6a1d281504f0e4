#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "hash.hpp"
#include "offstage/universe/detail/limits.hpp"
#include "tiles.hpp"

namespace offstage::universe {
namespace {

using testing::HasSubstr;

TEST(Heightfield, ArraysFollowTheRequestAndExtremesAreTheInteriors) {
  for (const auto& [resolution, border] : {std::pair{2, 4}, {3, 0}, {30, 1}, {65, 2}, {513, 0}}) {
    const Region region{2, 1, 1, 0};
    const Heightfield tile = tile_of(body(BodyKind::moon), {region, resolution, border});
    const std::size_t side = resolution;
    const std::size_t bordered = resolution + 2 * border;
    EXPECT_EQ(tile.region, region);
    ASSERT_EQ(tile.elevations.size(), bordered * bordered);
    EXPECT_EQ(tile.water.size(), side * side);
    EXPECT_EQ(tile.cover.size(), side * side * 8);
    std::vector<float> interior(side * side);
    for (int k = 0; k < resolution * resolution; ++k) {
      interior[k] = elevation_at(tile, k / resolution, k % resolution);
    }
    EXPECT_EQ(tile.minElevation, std::ranges::min(interior));
    EXPECT_EQ(tile.maxElevation, std::ranges::max(interior));
  }
}

TEST(Heightfield, TheBorderHoldsTheNeighboursGround) {
  const Heightfield left = tile_of(body(BodyKind::moon), {{4, 9, 100, 7}});
  const Heightfield right = tile_of(body(BodyKind::moon), {{4, 9, 101, 7}});
  for (int row = -2; row <= 66; ++row) {
    EXPECT_EQ(elevation_at(left, row, 66), elevation_at(right, row, 2));
    EXPECT_EQ(elevation_at(left, row, 62), elevation_at(right, row, -2));
  }
}

TEST(Heightfield, GroundIsRaisedToTheWaterUnlessTheSeabedIsAskedFor) {
  SurfaceParameters surface = body(BodyKind::ocean);
  surface.grammar.drainage = 0;
  const auto sea = static_cast<float>(sea_datum(surface).value());
  int wet = 0;
  for (int face = 0; face < face_count; ++face) {
    const Heightfield raised = tile_of(surface, {{face}, 10, 0});
    const Heightfield bed = tile_of(surface, {{face}, 10, 0, true});
    for (int k = 0; k < 100; ++k) {
      EXPECT_EQ(raised.elevations[k], std::max(bed.elevations[k], sea));
      EXPECT_TRUE(bed.elevations[k] < sea ? raised.water[k] == sea : std::isnan(raised.water[k]));
      wet += bed.elevations[k] < sea ? 1 : 0;
    }
  }
  EXPECT_GT(wet, 300);
  EXPECT_LT(wet, 540);
}

TEST(Heightfield, TheDrawnTailStaysNearTheCanonicalGround) {
  Draws draws(seed_from_text("tail"));
  for (const SurfaceParameters& surface : every_body()) {
    double furthest = 0;
    for (int k = 0; k < 12; ++k) {
      const Region region = locate(draws.direction(), 15).region;
      const Heightfield tile = tile_of(surface, {region, 17, 0, true});
      for (int step = 0; step <= 16; ++step) {
        const double ground = *ground_elevation(surface, direction(region, step / 16.0, 0.25));
        furthest = std::max(furthest, std::abs(elevation_at(tile, 4, step) - ground));
      }
    }
    EXPECT_GT(furthest, 0.02);
    EXPECT_LE(furthest, 1.25);
  }
}

TEST(Heightfield, NoCraterIsCutOffAtTheEdgeOfACell) {
  // At 10 cm a step, a crater that ended at a cell's wall would leave a cliff.
  for (int face = 0; face < face_count; ++face) {
    const Heightfield tile = tile_of(body(BodyKind::moon), {{face, 17, 40000, 90000}, 200, 0});
    float steepest = 0;
    for (int k = 0; k < 199 * 200; ++k) {
      steepest = std::max(steepest, std::abs(tile.elevations[k + 200] - tile.elevations[k]));
    }
    EXPECT_LT(steepest, 0.2);
  }
}

TEST(Heightfield, NoBudgetMakesABareSphere) {
  SurfaceParameters surface = body(BodyKind::moon);
  surface.maxElevation = 0;
  const Heightfield tile = tile_of(surface, {{1, 16, 5, 5}, 9});
  EXPECT_EQ(std::ranges::count(tile.elevations, 0.0F), std::ssize(tile.elevations));
  EXPECT_EQ(std::ranges::count_if(tile.water, [](float level) { return std::isnan(level); }), 81);
}

TEST(Heightfield, SurfacesAtTheLimitsStayFiniteAndWithinTheirBudget) {
  Draws draws(seed_from_text("limits"));
  const auto either = [&](double a, double b) { return draws.bits() % 2 == 0 ? a : b; };
  for (int k = 0; k < 300; ++k) {
    const double all = 1.0 / 6;
    const std::array<BandShares, 4> shares{
        {{all, all, all, all, all, all}, {0, 0, 1, 0}, {0, 1, 0, 0}, {0, 0, 0, 0, 1e-300, 1}}};
    SurfaceParameters surface{.seed = derive({}, "limit", k),
                              .roughness = either(0.25, 16),
                              .grammar = {either(1e3, 1e8), either(1e-4, 1e3), either(0, 1),
                                          either(0, 5000), either(0, 1), either(0, 1),
                                          either(1e-300, 1), k % 25 == 0 ? 1.0 : 0, shares[k % 4]}};
    surface.maxElevation = relief_limit(surface.grammar) * either(1, either(1e-4, 1e-300));
    if (k % 3 == 0) surface.seaLevel = either(0, 1);
    const Region region = locate(draws.direction(), k % (max_level + 1)).region;
    for (const float metres : tile_of(surface, {region, 2 + k % 7, 4, true}).elevations) {
      ASSERT_LE(std::abs(metres), surface.maxElevation + 1.25) << k;
    }
  }
}

TEST(Heightfield, ABadRequestFailsAndNamesTheField) {
  constexpr int huge = std::numeric_limits<int>::max();
  const std::vector<std::pair<HeightfieldRequest, const char*>> cases{
      {{{6}}, "region.face"},         {{{-1}}, "region.face"},      {{{0, 25}}, "region.level"},
      {{{0, -huge}}, "region.level"}, {{{0, 2, 4, 0}}, "region.i"}, {{{0, 2, 0, -1}}, "region.j"},
      {{{}, 1}, "resolution"},        {{{}, 514}, "resolution"},    {{{}, huge}, "resolution"},
      {{{}, 65, -1}, "border"},       {{{}, 65, 5}, "border"}};
  for (const auto& [request, field] : cases) {
    const auto tile = generate_heightfield(body(BodyKind::moon), request);
    ASSERT_FALSE(tile) << field;
    EXPECT_THAT(tile.error().message, HasSubstr(field));
  }
}

TEST(GroundElevation, TakesADirectionOfAnyLengthButZero) {
  const SurfaceParameters moon = body(BodyKind::moon);
  const double ground = ground_elevation(moon, {1, 2, -4}).value();
  EXPECT_EQ(ground_elevation(moon, Vec3{1, 2, -4} * 0x1p1000), ground);
  EXPECT_EQ(ground_elevation(moon, Vec3{1, 2, -4} * 0x1p-1060), ground);
  EXPECT_FALSE(ground_elevation(moon, {}));
  EXPECT_FALSE(ground_elevation(moon, {1, std::nan(""), 0}));
}

}  // namespace
}  // namespace offstage::universe
