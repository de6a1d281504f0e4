#include "offstage/universe/holes.hpp"

#include <gtest/gtest.h>

#include <utility>
#include <vector>

#include "offstage/universe/detail/portable_math.hpp"
#include "offstage/universe/tasks.hpp"
#include "tiles.hpp"

namespace offstage::universe {
namespace {

/// A streamer of true tiles that has converged, for an eye that looks north and a little down.
struct Landing {
  Landing(SurfaceParameters body_surface, LatLon place, double height)
      : surface(std::move(body_surface)) {
    const Vec3 up = direction(place);
    const Heightfield underfoot = tile_of(surface, {locate(up, max_level).region, 2, 0});
    const Vec3 north = normalized(Vec3{0, 1, 0} - up * up.y);
    view = {.eye = up * (surface.grammar.meanRadius + underfoot.maxElevation + height),
            .forward = north - up * 0.2,
            .up = up};
    source.add(PoolTiles(pool));
    EXPECT_TRUE(streamer.retarget(surface));
    for (int k = 0; k < 500 && !streamer.stats().converged; ++k) {
      pool.pump();
      drawn.assign_range(streamer.update(view, Milliseconds(16)));
    }
    EXPECT_TRUE(streamer.stats().converged);
  }

  HoleCounter counter() { return {surface, preparer.prepare(surface).value()}; }

  SurfaceParameters surface;
  View view;
  Pool pool{inlined(tasks())};
  Preparer preparer{pool};
  HeightfieldSource source{preparer};
  Streamer streamer{source,
                    [](int, const Heightfield&) {},
                    {.detail = {.cell_pixels = 48}, .pace = {.delivery = forever}, .seabed = true}};
  std::vector<DrawnTile> drawn;
};

TEST(HoleCounter, FindsEachMissingTileThatIsInThePictureAndNoOther) {
  Landing landing(body(BodyKind::moon), {20, 30}, 50);
  HoleCounter counter = landing.counter();
  const View& view = landing.view;
  EXPECT_EQ(counter.count(view, landing.drawn), 0);
  EXPECT_GT(counter.count(view, {}), 0);

  int in_picture = 0;
  for (std::size_t k = 0; k < landing.drawn.size(); ++k) {
    std::vector<DrawnTile> rest = landing.drawn;
    rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(k));
    const Region region = landing.drawn[k].region;
    const Vec3 toward = direction(region, 0.5, 0.5);
    const Vec3 ray = toward * (landing.surface.grammar.meanRadius +
                               ground_elevation(landing.surface, toward).value()) -
                     view.eye;
    // Its middle is within 30 degrees of the picture's, and far short of the horizon.
    if (dot(normalized(ray), normalized(view.forward)) < 0.866 || length(ray) > 5e4) continue;
    EXPECT_EQ(counter.count(view, rest), 1) << "level " << region.level;
    ++in_picture;
  }
  EXPECT_GT(in_picture, 5);

  View turned = view;
  turned.forward = view.forward * -1 - view.up * 0.4;
  EXPECT_GT(counter.count(turned, landing.drawn), 0);
  turned = {.eye = view.eye, .forward = view.up, .up = view.forward};
  EXPECT_EQ(counter.count(turned, {}), 0) << "there is only sky";
}

TEST(Streamer, DrawsASeaWhoseBedIsFarOutOfView) {
  const SurfaceParameters deep =
      mapped(36, 18, [](int x, int y) { return x < 18 ? -6000 : (x * 977 + y * 3571) % 4000; });
  Landing landing(deep, {20, -90}, 2);
  EXPECT_EQ(landing.counter().count(landing.view, landing.drawn), 0);
  for (const DrawnTile& tile : landing.drawn) EXPECT_GE(tile.max_elevation, 0);
}

TEST(Streamer, DrawsAMapThatRisesPastItsBudget) {
  SurfaceParameters bare = rough_map();
  bare.maxElevation = 0;
  Landing landing(bare, {20, 30}, 50);
  EXPECT_GE(landing.streamer.shell()->relief, 4000);
  EXPECT_FALSE(landing.drawn.empty());
  EXPECT_EQ(landing.counter().count(landing.view, landing.drawn), 0);
}

}  // namespace
}  // namespace offstage::universe
