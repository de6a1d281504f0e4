#include <gmock/gmock.h>

#include <limits>
#include <set>
#include <string>

#include "tiles.hpp"

namespace offstage::universe {
namespace {

using testing::HasSubstr;

TEST(Seed, TravelsAsThirtyTwoHexadecimalDigits) {
  const Seed seed{{1, 0xabcdef, 0, 0xffffffff}};
  EXPECT_EQ(Wire<Seed>::to_wire(seed), "0000000100abcdef00000000ffffffff");
  EXPECT_EQ(Wire<Seed>::from_wire("0000000100ABCDEF00000000ffffffff"), seed);
  for (const char* tail : {"", "fffffff", "fffffffff", "fffffffg", "-fffffff", "0xffffff"}) {
    EXPECT_FALSE(Wire<Seed>::from_wire(std::string(24, '0') + tail)) << tail;
  }
}

TEST(Seed, EveryAddressHasItsOwn) {
  const Seed root = seed_from_text("");
  const std::set seeds{root.words,
                       seed_from_text(std::string(1, '\0')).words,
                       derive(root, "ab").words,
                       derive(root, "ba").words,
                       derive(root, "ab", 1).words,
                       derive(derive(root, "a"), "b").words,
                       derive(seed_from_text("é"), "ab").words};
  EXPECT_EQ(seeds.size(), 7);
}

TEST(Surface, EveryMadeOneIsValidAndOnlyOceansHaveASea) {
  using enum BodyKind;
  for (int k = 0; k < 50; ++k) {
    for (const BodyKind kind : {rocky, ocean, moon, ice}) {
      const SurfaceParameters surface = make_surface(derive({}, "body", k), kind);
      EXPECT_TRUE(validate(surface));
      EXPECT_EQ(sea_datum(surface).has_value(), kind == ocean);
    }
  }
}

TEST(Surface, TheSeaDatumIsAShareOfTheContinentsBudget) {
  const SurfaceParameters surface{.maxElevation = 8000,
                                  .seaLevel = 0.75,
                                  .grammar = {.shares = {.continents = 0.5, .relief = 0.5}}};
  EXPECT_EQ(sea_datum(surface), 2000);
}

std::string refusal(const SurfaceParameters& surface) {
  EXPECT_FALSE(ground_elevation(surface, {1, 0, 0}));
  const auto tile = generate_heightfield(surface, {});
  return tile ? "accepted" : tile.error().message;
}

TEST(Surface, ANumberOutOfRangeFailsAndNamesItsField) {
  SurfaceParameters surface = body(BodyKind::ocean);
  Grammar& grammar = surface.grammar;
  const std::vector<std::pair<double*, const char*>> fields{
      {&surface.maxElevation, "maxElevation"},
      {&surface.roughness, "roughness"},
      {&*surface.seaLevel, "seaLevel"},
      {&grammar.meanRadius, "meanRadius"},
      {&grammar.gravity, "gravity"},
      {&grammar.air, "air"},
      {&grammar.temperature, "temperature"},
      {&grammar.iciness, "iciness"},
      {&grammar.erosion, "erosion"},
      {&grammar.craterDensity, "craterDensity"},
      {&grammar.drainage, "drainage"},
      {&grammar.shares.continents, "shares.continents"},
      {&grammar.shares.belts, "shares.belts"},
      {&grammar.shares.volcanoes, "shares.volcanoes"},
      {&grammar.shares.relief, "shares.relief"},
      {&grammar.shares.ice, "shares.ice"},
      {&grammar.shares.craters, "shares.craters"}};
  using Limits = std::numeric_limits<double>;
  for (const auto& [field, name] : fields) {
    for (const double bad : {-1.0, 1e9, Limits::infinity(), Limits::quiet_NaN()}) {
      const double good = std::exchange(*field, bad);
      EXPECT_THAT(refusal(surface), HasSubstr(name));
      *field = good;
    }
  }
  grammar.shares.ice = 0.5;
  EXPECT_THAT(refusal(surface), HasSubstr("sum of grammar.shares"));
}

TEST(Surface, ABadMapOrRangeFailsAndNamesTheCause) {
  const auto message = [](ElevationMap map, ElevationRange range) {
    SurfaceParameters surface = rough_map();
    surface.elevationMap = Shared(std::move(map));
    surface.elevationRange = range;
    EXPECT_FALSE(make_earthlike_surface({}, surface.elevationMap, range));
    return refusal(surface);
  };
  EXPECT_THAT(message({2, 2, {1, 2, 3}}, {}), HasSubstr("elevationMap.samples"));
  EXPECT_THAT(message({65536, 65536, {}}, {}), HasSubstr("elevationMap.samples"));
  EXPECT_THAT(message({0, 0, {}}, {}), HasSubstr("elevationMap.width"));
  EXPECT_THAT(message({1, -1, {1}}, {}), HasSubstr("elevationMap.height"));
  EXPECT_THAT(message({1, 1, {1}}, {10, -10}), HasSubstr("must be below"));
  EXPECT_THAT(message({1, 1, {1}}, {0, 1e300}), HasSubstr("elevationRange.white"));
  EXPECT_FALSE(make_earthlike_surface({}, {}, {}));
}

}  // namespace
}  // namespace offstage::universe
