#include "reading.hpp"

namespace test {
namespace {

using Sampling = Reading;

double hills(int x, int y, int /*band*/) {
  if ((x / 9 * 7 + y / 11 * 3) % 5 == 0) return NAN;
  return 2000 + 400 * std::sin(x / 7.0) * std::cos(y / 5.0);
}

TEST_F(Sampling, TilesOfALevelAgreeWhereTheyOverlap) {
  const Layer layer = layer_of(
      {.width = 700, .height = 700, .to_map = {{10, 0.001, 0, 20, 0, -0.001}}, .value = hills});
  int compared = 0;
  for (int level = 5; level <= 13; ++level) {
    const universe::Region west = locate(direction(LatLon{20, 10}), level).region;
    universe::Region east = west;
    ++east.i;
    // The second is made afresh, by a worker that remembers nothing.
    Pool other{threads(tasks()), {.workers = 1}};
    const Layer again = value_of(open(other, folder / "made1"));
    const LayerSamples first = value_of(layer.sample({.region = west}, in_time));
    const LayerSamples second = value_of(again.sample({.region = east, .border = 1}, in_time));
    if (second.metres.empty()) continue;
    for (std::size_t row = 0; row < 67; ++row) {
      for (std::size_t column = 0; column < 4; ++column, ++compared) {
        const std::size_t a = (row + 1) * 69 + 65 + column;
        const std::size_t b = row * 67 + column;
        ASSERT_EQ(std::tuple(first.metres[a], first.weight[a], first.rise[a], first.inland[a]),
                  std::tuple(second.metres[b], second.weight[b], second.rise[b], second.inland[b]));
      }
    }
  }
  EXPECT_GT(compared, 1000);
}

TEST_F(Sampling, FilledGroundHasNoSeamBetweenPatches) {
  // A void on a slope, across the corner of four patches.
  const Layer layer = layer_of({.width = 130, .height = 130, .value = [](int x, int y, int) {
                                  return std::hypot(x - 64, y - 64) < 20 ? NAN : 3000 + 10.0 * x;
                                }});
  float before = ground_at(layer, pixel(39, 64)).metres;
  for (int x = 40; x < 90; ++x) {
    const Ground ground = ground_at(layer, pixel(x, 64));
    EXPECT_NEAR(ground.metres, 3000 + 10 * x, 40) << x;
    EXPECT_NEAR(ground.metres - before, 10, 9) << x;
    EXPECT_EQ(ground.weight, 1);
    before = ground.metres;
  }
}

TEST_F(Sampling, ACliffDoesNotOvershootAndItsFootHasNoCrease) {
  const Layer layer = layer_of({.value = [](int x, int, int) { return x < 50 ? 100 : 900; }});
  for (int eighths = 47 * 8; eighths < 52 * 8; ++eighths) {
    const float metres = ground_at(layer, pixel(eighths / 8.0, 50)).metres;
    EXPECT_TRUE(metres >= 100 && metres <= 900) << metres;
  }
  EXPECT_LT(ground_at(layer, pixel(49.05, 50)).metres, 110);  // A straight line would give 140.
}

TEST_F(Sampling, CoarseTilesGetTheMeanOfTheirPixels) {
  const Layer layer = layer_of({.width = 800, .height = 800, .value = [](int x, int y, int) {
                                  return (x + y) % 2 == 0 ? 1000 : 2000;
                                }});
  for (int level = 6; level <= 9; ++level) {
    EXPECT_NEAR(ground_at(layer, pixel(400, 400), level).metres, 1500, 1) << level;
  }
}

TEST_F(Sampling, AHighEdgeOrCollarBecomesASlope) {
  for (const int first_row : {0, 600}) {
    const Layer layer = layer_of(
        {.height = 700, .value = [&](int, int y, int) { return y < first_row ? NAN : 5000; }});
    EXPECT_EQ(ground_at(layer, pixel(0, first_row - 0.49)).weight, 1);
    float before = 5000;
    for (int rows = 0; rows <= 270; rows += 9) {  // A kilometre at a time.
      const LatLon place = pixel(50, first_row - rows);
      const Ground ground = ground_at(layer, place);
      const float height = ground.metres * ground.weight;
      EXPECT_TRUE(height <= before && height > before - 350) << rows << ": " << height;
      EXPECT_TRUE(ground.weight == 0 || place.lat < layer.reach.north);
      before = height;
    }
    EXPECT_EQ(before, 0);
  }
}

TEST_F(Sampling, NoDataOffACoastIsSea) {
  const auto island = [](int x, int y, int) {
    const double metres = 20 * (60 - std::hypot(x - 150, y - 150));
    return metres > 0 ? metres : NAN;
  };
  const Layer layer = layer_of({.width = 300, .height = 300, .value = island});
  for (const int x : {87, 80, 40, -5}) {
    const Ground ground = ground_at(layer, pixel(x, 150));
    EXPECT_EQ(ground.metres, 0) << x;
    EXPECT_FALSE(ground.inland) << x;
  }
  EXPECT_NEAR(ground_at(layer, pixel(91, 150)).metres, 20, 0.2);

  // A low plain that only ends is no coast.
  EXPECT_NEAR(ground_at(layer_of({.value = level_at(5)}), pixel(-5, 50)).metres, 5, 0.01);
}

TEST_F(Sampling, ABasinWithAVoidIsDryAndABayIsNot) {
  const Layer layer = layer_of({.value = [](int x, int y, int) -> double {
    if (x == 30 && y == 50) return NAN;
    return std::hypot(x - 30, y - 50) < 15 || x > 80 ? -50 : 100;
  }});
  EXPECT_TRUE(ground_at(layer, pixel(35, 50)).inland);
  EXPECT_FALSE(ground_at(layer, pixel(90, 50)).inland);
}

TEST_F(Sampling, AKnownBasinIsDryThoughTheFileCutsIt) {
  // From the Mediterranean, over the hills, to the middle of the Dead Sea.
  const Layer levant =
      layer_of({.to_map = {{34.5, 0.01, 0, 32.2, 0, -0.01}},
                .value = [](int x, int, int) { return x < 20 || x > 85 ? -400 : 700; }});
  EXPECT_FALSE(ground_at(levant, {31.9, 34.55}).inland);
  EXPECT_TRUE(ground_at(levant, {31.5, 35.45}).inland);

  const MadeFile badwater{
      .to_map = {{518'000, 30, 0, 4'013'000, 0, -30}}, .crs = "EPSG:32611", .value = level_at(-85)};
  const Ground ground = ground_at(layer_of(badwater), {36.25, -116.78});
  EXPECT_NEAR(ground.metres, -85, 0.01);
  EXPECT_TRUE(ground.inland);

  const MadeFile on_mars{.to_map = {{35.4, 0.001, 0, 31.6, 0, -0.001}}, .value = level_at(-400)};
  EXPECT_FALSE(ground_at(layer_of(on_mars, {.radius = 3'390e3}), {31.55, 35.45}).inland);
}

TEST_F(Sampling, LowGroundIsDryWhereTheSeaIsLevel) {
  // From the west: a strip, a dike with a gap, and low ground that runs off the edge.
  const auto is_dry_behind = [&](double strip, double low) {
    const Layer layer = layer_of({.value = [=](int x, int y, int) {
      return x < 30 ? strip : x < 33 && y != 50 ? 5 : low;
    }});
    EXPECT_FALSE(ground_at(layer, pixel(15, 50)).inland);
    return ground_at(layer, pixel(70, 50)).inland;
  };
  EXPECT_TRUE(is_dry_behind(0, -4));
  EXPECT_FALSE(is_dry_behind(-3, -4)) << "a shallow sea with its floor";
  EXPECT_FALSE(is_dry_behind(0, -40)) << "a sea floor beside a margin of zeros";
}

TEST_F(Sampling, TheSummitOfLevelGroundIsItsMiddle) {
  const Layer layer = layer_of({.value = level_at(3000)});
  EXPECT_NEAR(layer.summit->lat, 45.05, 0.001);
  EXPECT_NEAR(layer.summit->lon, 10.05, 0.001);
}

}  // namespace
}  // namespace test
