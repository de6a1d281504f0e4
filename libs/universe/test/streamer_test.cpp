#include "offstage/universe/streamer.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <list>
#include <semaphore>
#include <stdexcept>
#include <thread>

#include "coverage.hpp"
#include "cube.hpp"
#include "hash.hpp"
#include "offstage/promise.hpp"
#include "offstage/test_kit.hpp"
#include "offstage/universe/tasks.hpp"
#include "tiles.hpp"

namespace offstage::universe {
namespace {

constexpr Milliseconds frame{1000.0 / 60};

Heightfield flat_tile(const Region& region) {
  constexpr std::size_t vertices = std::size_t{65} * 65;
  return {region,
          65,
          2,
          Buffer<float>(std::size_t{69} * 69),
          Buffer<std::uint8_t>(vertices * cover_stride),
          Buffer<float>(vertices)};
}

/// A producer that answers when the test tells it to.
struct Oven {
  struct Order {
    Region region;
    Promise<Heightfield> promise;
    int priority;
  };
  Inbox inbox;
  std::list<Order> orders{};

  static std::string_view kind() { return "oven"; }
  static bool available() { return true; }
  Job<Heightfield> submit(const TileOrder& order, const JobOptions& options) {
    Job<Heightfield> job;
    orders.push_back({order.request.region, {inbox, job}, options.priority});
    job.reprioritize(options.priority);
    return job;
  }

  std::size_t open() {
    orders.remove_if([](const Order& order) { return order.promise.canceled(); });
    return orders.size();
  }

  /// The most urgent first, as a pool would.
  void bake(std::size_t count) {
    count = std::min(count, open());
    orders.sort([](auto& a, auto& b) { return a.promise.priority() > b.promise.priority(); });
    for (; count > 0; --count, orders.pop_front()) {
      orders.front().promise.settle(flat_tile(orders.front().region));
    }
  }
};

struct Rig {
  /// Tests are not optimised, so by default they take coarse tiles.
  explicit Rig(StreamerOptions options = {.detail = {.cell_pixels = 48},
                                          .pace = {.delivery = forever}})
      : streamer(
            source, [this](int slot, const Heightfield& tile) { upload(slot, tile); },
            std::move(options)) {
    source.add(oven);
    EXPECT_TRUE(streamer.retarget(moon));
  }

  void upload(int slot, const Heightfield& tile) {
    held[slot] = tile.region;
    clock.advance(Milliseconds(0.1));
  }

  View above(Vec3 site, double altitude) const {
    return {.eye = normalized(site) * (moon.grammar.meanRadius + altitude)};
  }

  std::vector<Region> step(const View& view, std::size_t baked = 128, Milliseconds time = frame) {
    oven->bake(baked);
    pool.pump();
    drawn = streamer.update(view, time);
    std::vector<Region> regions;
    for (const DrawnTile& tile : drawn) {
      EXPECT_EQ(held[tile.slot], tile.region);
      EXPECT_EQ(held[tile.parent_slot], parent(tile.region));
      regions.push_back(tile.region);
    }
    return regions;
  }

  int converge(const View& view, std::size_t baked = 128) {
    int frames = 0;
    for (step(view, baked); !stats.converged && frames < 500; ++frames) step(view, baked);
    EXPECT_TRUE(stats.converged);
    return frames;
  }

  const SurfaceParameters moon = body(BodyKind::moon);
  Pool pool{inlined(tasks())};
  Preparer preparer{pool};
  HeightfieldSource source{preparer};
  std::shared_ptr<Oven> oven = std::make_shared<Oven>(pool.inbox());
  test_kit::ManualClock clock;
  std::map<int, Region> held;
  Streamer streamer;
  const StreamerStats& stats = streamer.stats();
  std::span<const DrawnTile> drawn;
};

TEST(Streamer, AsksForNothingBeforeTheBodyIsPrepared) {
  Rig rig;
  for (int k = 0; k < 3; ++k)
    EXPECT_TRUE(rig.streamer.update(rig.above({1, 0, 0}, 2), frame).empty());
  EXPECT_FALSE(rig.stats.converged || rig.streamer.shell());
  EXPECT_EQ(rig.stats.requested, 0);
  rig.step(rig.above({1, 0, 0}, 2));
  EXPECT_EQ(rig.stats.requested, 24);
  EXPECT_EQ(rig.pool.stats().completed, 1);
  EXPECT_EQ(rig.preparer.prepared_here(), 0);
}

TEST(Streamer, AsksForTilesNoFasterThanItDeliversThem) {
  Rig rig({.detail = {.cell_pixels = 48}, .pace = {.delivery = Milliseconds(0)}});
  for (int k = 0; k < 10; ++k) rig.step(rig.above({1, 0, 0}, 2));
  EXPECT_EQ(rig.stats.in_flight, 24);
  rig.converge(rig.above({1, 0, 0}, 2));
}

TEST(Streamer, StillAsksForItsMostUrgentTileAfterABurst) {
  Rig rig({.detail = {.cell_pixels = 48}, .pace = {.delivery = Milliseconds(0)}});
  for (int k = 0; k < 5; ++k) rig.step(rig.above({1, 0, 0}, 2), 0);
  const std::uint64_t before = rig.stats.requested;
  rig.step(rig.above({1, 0, 0}, 2));
  EXPECT_EQ(rig.stats.requested, before + 1);
}

TEST(Streamer, GivesTilesThatCanWaitHalfOfItsTime) {
  std::function<double()> clock = [] { return 0; };
  Rig rig({.detail = {.cell_pixels = 48}, .pace = {.delivery = Milliseconds(0.75)}, .clock = [&] {
             return clock();
           }});
  clock = rig.clock;
  const auto median_in_a_frame = [&](double descent) {
    std::array<std::uint64_t, 9> counts{};
    for (double altitude = 20'000; std::uint64_t& count : counts) {
      const std::uint64_t before = rig.stats.delivered;
      rig.step(rig.above({1, 0, 0}, altitude -= descent));
      count = rig.stats.delivered - before;
    }
    std::ranges::sort(counts);
    return counts[4];
  };
  EXPECT_EQ(median_in_a_frame(0), 8);
  rig.converge(rig.above({1, 0, 0}, 20'000));
  EXPECT_EQ(median_in_a_frame(200), 4);
}

TEST(Streamer, DrawsASlotOnlyOnceItsUploadHasSucceeded) {
  Rig rig;
  std::list<Promise<void>> uploads;
  Streamer streamer(rig.source,
                    [&](int, const Heightfield&) {
                      Job<void> job;
                      uploads.emplace_back(rig.pool.inbox(), job);
                      return job;
                    },
                    {.pace = {.in_flight = 6, .delivery = forever}});
  ASSERT_TRUE(streamer.retarget(rig.moon));
  const auto step = [&] {
    rig.oven->bake(6);
    rig.pool.pump();
    return streamer.update(rig.above({1, 0, 0}, 5e5), frame).size();
  };
  for (int k = 0; k < 4; ++k) EXPECT_EQ(step(), 0);
  ASSERT_EQ(uploads.size(), 6);
  EXPECT_EQ(streamer.stats().requested, 6);
  EXPECT_EQ(streamer.stats().delivered, 0);

  uploads.back().settle(failure(ErrorCode::unavailable, "the device is lost"));
  uploads.pop_back();
  for (Promise<void>& upload : uploads) upload.settle({});
  step();
  EXPECT_EQ(streamer.stats().delivered, 5);
  EXPECT_EQ(streamer.stats().failed, 1);
}

TEST(Streamer, IsStuckIfItsBodyCannotBePreparedAndTriesAgainAtARetarget) {
  Pool pool(inlined(Registry()), {.log = nullptr});
  Preparer preparer(pool, nullptr);
  HeightfieldSource source(preparer);
  source.add(PoolTiles(pool));
  Streamer streamer(source, [](int, const Heightfield&) { FAIL(); });
  for (int round = 1; round <= 2; ++round) {
    ASSERT_TRUE(streamer.retarget(body(BodyKind::moon)));
    EXPECT_FALSE(streamer.stats().stuck);
    for (int k = 0; k < 3; ++k, pool.pump()) streamer.update({.eye = {2e6, 0, 0}}, frame);
    EXPECT_TRUE(streamer.stats().stuck);
    EXPECT_EQ(streamer.error().value().code, ErrorCode::unknown_task);
    EXPECT_EQ(pool.stats().failed, round);
  }
  EXPECT_EQ(preparer.prepared_here(), 0);
}

TEST(Streamer, DoesNothingWithNoPool) {
  Preparer preparer{Inbox()};
  HeightfieldSource source(preparer);
  Streamer streamer(source, [](int, const Heightfield&) { FAIL(); });
  ASSERT_TRUE(streamer.retarget(body(BodyKind::ocean)));
  EXPECT_TRUE(streamer.update({.eye = {6.5e6, 0, 0}}, frame).empty());
  EXPECT_EQ(streamer.stats().producer, "none");
  EXPECT_EQ(streamer.stats().requested + preparer.prepared_here(), 0);
}

TEST(Streamer, NeverShowsAHoleAnOverlapOrATwoLevelStepAndKeepsToItsCounts) {
  Rig rig({.detail = {.cell_pixels = 48}, .slots = 700, .pace = {10, 40, forever}});
  Draws draws(seed_from_text("flight"));
  for (int k = 0; k < 120; ++k) {
    // Down past a corner of the cube, with answers in any order.
    const View view = rig.above({1, 0.9 + k * 0.001, 1}, 200e3 * std::pow(0.95, k));
    rig.oven->open();
    std::erase_if(rig.oven->orders, [&](Oven::Order& order) {
      if (draws.bits() % 3 != 0) return false;
      order.promise.settle(flat_tile(order.region));
      return true;
    });
    const std::uint64_t before = rig.stats.requested;
    const std::vector<Region> drawn = rig.step(view, 0);
    ASSERT_LE(rig.stats.requested - before, 10);
    ASSERT_LE(rig.oven->open(), 40);
    Regions known;
    for (const auto& order : rig.oven->orders) ASSERT_TRUE(known.insert(order.region).second);
    for (const Region& region : drawn) ASSERT_FALSE(known.contains(region));
    if (drawn.empty() && k < 20) continue;

    const Coverage coverage(drawn);
    ASSERT_EQ(coverage.fault(), "") << k;
    const auto selection = select_tiles(view.eye, *rig.streamer.shell(), {}, {.cell_pixels = 48});
    for (const Region& region : selection.tiles) ASSERT_TRUE(coverage.holder(region)) << k;
  }
  EXPECT_EQ(rig.stats.holes, 0);
  EXPECT_GT(rig.stats.deepest_level, 6);
  EXPECT_GT(rig.stats.canceled, 0);
}

TEST(Streamer, ConvergesOnTheSelectionAndThenDoesNothing) {
  Rig rig;
  View view = rig.above({1, 1, 0.2}, 2);
  rig.converge(view);
  const auto selection = select_tiles(view.eye, *rig.streamer.shell(), {}, {.cell_pixels = 48});
  const std::vector<Region> drawn = rig.step(view);
  EXPECT_EQ(Regions(drawn.begin(), drawn.end()),
            Regions(selection.tiles.begin(), selection.tiles.end()));
  const StreamerStats before = rig.stats;
  view.eye.x += 0.004;
  for (int k = 0; k < 5; ++k) rig.step(view);
  EXPECT_EQ(rig.stats.walks, before.walks);
  EXPECT_EQ(rig.stats.requested, before.delivered);
  EXPECT_EQ(rig.stats.evicted + rig.stats.unused, 0);
}

TEST(Streamer, TellsEachTileItsNeighboursItsMorphAndItsAge) {
  Rig rig;
  const View view = rig.above({1, 1, 1}, 2);
  rig.converge(view);
  const Coverage coverage(rig.step(view, 0, Milliseconds(5000)));
  const Shell shell = *rig.streamer.shell();
  int steps = 0;
  for (const DrawnTile& tile : rig.drawn) {
    const double splits_at = nominal_side(tile.region.level, shell.radius) / 64 * 847.6 / 48;
    EXPECT_NEAR(tile.morph_start / splits_at, 1.25, 0.01);
    EXPECT_NEAR(tile.morph_end / splits_at, 1.8, 0.01);
    EXPECT_NEAR(tile.age, 5.5, 0.51);
    if (tile.region.level < 8) continue;  // The horizon hides some of their neighbours.
    for (int k = 0; k < 9; ++k) {
      const auto other = coverage.holder(neighbour(tile.region, k % 3 - 1, k / 3 - 1));
      ASSERT_EQ(tile.around[k / 3][k % 3], other ? other->level - tile.region.level : 1);
      steps += std::abs(tile.around[k / 3][k % 3]);
    }
  }
  EXPECT_GT(steps, 100);
}

TEST(Streamer, DrawsAllThatIsInViewAndLittleElse) {
  Rig rig;
  View view = rig.above({1, 0, 0}, 300);
  rig.converge(view);
  const std::vector<Region> all = rig.step(view);
  view.forward = {0, 1, 0};
  view.up = {1, 0, 0};
  const Coverage coverage(rig.step(view));
  EXPECT_LT(rig.stats.drawn, all.size() / 2);
  EXPECT_EQ(rig.stats.drawn + rig.stats.culled, all.size());
  const double rise = 540 / view.lens.pixels_per_radian();
  for (const Region& region : all) {
    for (int k = 0; k < 9; ++k) {
      const auto [row, column] = std::div(k, 3);
      const Vec3 to =
          direction(region, column / 2.0, row / 2.0) * rig.moon.grammar.meanRadius - view.eye;
      const bool shows = std::abs(to.x) < to.y * rise && std::abs(to.z) < to.y * rise * view.aspect;
      ASSERT_TRUE(!shows || coverage.holder(region));
    }
  }
}

TEST(Streamer, ReprioritisesWhatIsQueuedAsTheViewTurns) {
  Rig rig;
  View view = rig.above({1, 0.01, 0.01}, 2);
  view.forward = {0, 1, 0};
  view.up = {1, 0, 0};
  for (int k = 0; k < 8; ++k) rig.step(view);
  for (int k = 0; k < 8; ++k) rig.step(view, 0);
  std::map<const Oven::Order*, int> before;
  for (const auto& order : rig.oven->orders) before[&order] = order.promise.priority();
  view.forward = {0, -1, 0};
  rig.step(view, 0);
  const auto count = [&](auto compare) {
    return std::ranges::count_if(before, [&](const auto& was) {
      return compare(was.first->promise.priority(), was.second);
    });
  };
  EXPECT_GT(count(std::greater()), 0);
  EXPECT_GT(count(std::less()), 0);
}

TEST(Streamer, AMovingEyeEvictsOnlyWhenFullAndNeverWhatItWants) {
  Rig rig({.detail = {.cell_pixels = 48}, .slots = 600, .pace = {.delivery = forever}});
  rig.converge(rig.above({1, 0, 0}, 2));
  for (int k = 0; k < 150; ++k) {
    const View view = rig.above({1, k * 1e-4, 0}, 2);
    rig.step(view);
    const std::vector<Region> drawn = rig.step(view, 0, Milliseconds(0));
    ASSERT_GE(rig.stats.deepest_level, 10);
    ASSERT_TRUE(rig.stats.evicted == 0 || rig.held.size() > 550);
  }
  EXPECT_GT(rig.stats.evicted, 0);
  EXPECT_LT(rig.held.rbegin()->first, 600);
}

TEST(Streamer, FetchesAheadOfAMovingEyeButNotOfAJump) {
  const auto requested_after = [](Milliseconds step) {
    Rig rig;
    rig.converge(rig.above({1, 0.1, 0.1}, 2));
    const std::uint64_t before = rig.stats.requested;
    for (int k = 1; k <= 8; ++k) rig.step(rig.above({1, 0.1 + k * 1e-7, 0.1}, 2), 0, step);
    return rig.stats.requested - before;
  };
  EXPECT_GT(requested_after(Milliseconds(0.01)), 48);
  EXPECT_EQ(requested_after(Milliseconds(0)) + requested_after(Milliseconds(1001)), 0);
}

TEST(Streamer, SpreadsABurstOverFramesAtThePaceOfItsSource) {
  test_kit::ManualClock clock;
  Rig rig({.pace_by_kind = {{"oven", {200, 200, Milliseconds(0.95)}}},
           .clock = [&] { return clock(); }});
  clock = rig.clock;
  const View view = rig.above({1, 0, 0}, 2);
  for (int k = 0; k < 2; ++k) rig.step(view, 0);
  EXPECT_EQ(rig.oven->open(), 200);
  for (int k = 1; k <= 3; ++k) {
    rig.step(view, 200);
    EXPECT_EQ(rig.stats.delivered, 10 * k);
    EXPECT_EQ(rig.stats.in_flight, 200);
  }
}

TEST(Streamer, LeavesTimeForItsPlanningWhenItHandsTilesOver) {
  test_kit::ManualClock clock;
  Pool pool{inlined(tasks())};
  Streamer streamer([&](int, const Heightfield&) { clock.advance(Milliseconds(0.1)); },
                    {.pace = {40, 400, Milliseconds(0.95)}, .clock = [&] { return clock(); }});
  const auto slow_to_ask = [&](const HeightfieldRequest& request, const JobOptions&) {
    clock.advance(Milliseconds(0.01));
    return ready_job(pool.inbox(), Result<Heightfield>(flat_tile(request.region)));
  };
  ASSERT_TRUE(streamer.retarget({.highest = 1e3, .deepest_level = 14, .tiles = slow_to_ask}));
  for (int k = 0; k < 4; ++k, pool.pump()) streamer.update({.eye = {6371e3, 0, 0}}, frame);
  EXPECT_EQ(streamer.stats().requested, 40 + 6 + 9 + 9);
  EXPECT_EQ(streamer.stats().delivered, 6 + 9 + 9);
}

TEST(Streamer, AFastZoomWastesFewTiles) {
  Rig direct;
  const View end = direct.above({1, 0.3, 0.2}, 2);
  const int frames_direct = direct.converge(end, 16);
  Rig zoom;
  for (int k = 10; k > 0; --k) {
    zoom.step(zoom.above({1, 0.3, 0.2}, zoom.moon.maxElevation + (500 << k)), 16);
  }
  EXPECT_LE(zoom.converge(end, 16), frames_direct);
  EXPECT_LE(zoom.stats.delivered, direct.stats.delivered + 24);
}

TEST(Streamer, KeepsNoAnswerFromBeforeARetarget) {
  Rig rig;
  const View view = rig.above({1, 0, 0}, 2);
  for (int k = 0; k < 4; ++k) rig.step(view, 0);
  rig.oven->bake(10);
  rig.pool.pump();
  rig.oven->bake(10);
  EXPECT_FALSE(rig.streamer.retarget({.roughness = 0}));
  EXPECT_GT(rig.oven->open(), 0);
  ASSERT_TRUE(rig.streamer.retarget(rig.moon));
  EXPECT_EQ(rig.oven->open(), 0);
  for (int k = 0; k < 3; ++k) rig.step(view, 0);
  EXPECT_EQ(rig.stats.delivered + rig.stats.failed, 0);
  EXPECT_EQ(rig.stats.in_flight, 72);
  rig.streamer.clear();
  EXPECT_TRUE(rig.step(view).empty());
  EXPECT_EQ(rig.oven->open(), 0);
}

std::atomic<int> tiles_begun = 0;
std::binary_semaphore gate(0);

struct GatedTile : GenerateHeightfield {
  static Result<Response> run(const Request& request, Context& /*context*/) {
    if (++tiles_begun == 1) gate.acquire();
    return flat_tile(request.request.region);
  }
};

struct GatedTiles {
  Pool* pool;
  static std::string_view kind() { return "pool"; }
  static bool available() { return true; }
  Job<Heightfield> submit(const TileOrder& order) const { return pool->submit<GatedTile>(order); }
};

TEST(Streamer, ATeleportWith128TilesOpenStartsNoStaleOne) {
  Pool pool(threads(registry<GatedTile, PrepareSurface>()), {.workers = 1});
  Preparer preparer(pool);
  HeightfieldSource source(preparer);
  source.add(GatedTiles{&pool});
  Streamer streamer(source, [](int, const Heightfield&) { FAIL(); });
  const SurfaceParameters moon = body(BodyKind::moon);
  const View view{.eye = {moon.grammar.meanRadius, 0, 0}};
  ASSERT_TRUE(preparer.when_prepared(moon).get() && streamer.retarget(moon));
  while (streamer.stats().in_flight < 128) streamer.update(view, frame);
  while (tiles_begun == 0) std::this_thread::yield();

  EXPECT_TRUE(streamer.retarget(body(BodyKind::ice)));
  streamer.update(view, frame);
  streamer.clear();
  gate.release();
  pool.drain();
  EXPECT_EQ(tiles_begun, 1);
  EXPECT_EQ(pool.stats().completed, 1);
}

TEST(Streamer, CountsAFailedFaceAsAHoleAndRetriesOnlyWhatMayPass) {
  Rig rig;
  const View view = rig.above({1, 1, 1}, 1e6);
  for (int k = 0; k < 2; ++k) rig.step(view, 0);
  for (auto& [region, promise, priority] : rig.oven->orders) {
    if (region == Region{0}) promise.settle(failure(ErrorCode::worker_died, "crashed"));
    if (region == Region{2}) promise.settle(flat_tile({3}));
  }
  rig.step(view);
  EXPECT_EQ(rig.stats.holes, 2);
  EXPECT_TRUE(rig.streamer.error());
  for (int k = 0; k < 70; ++k) rig.step(view);
  const std::uint64_t holes = rig.stats.holes;
  rig.step(view);
  EXPECT_EQ(rig.stats.holes, holes + 1);
  EXPECT_EQ(rig.stats.failed, 2);
  EXPECT_FALSE(rig.stats.converged);
}

TEST(Streamer, RefusesOptionsOutOfRange) {
  EXPECT_THROW(Rig({.slots = 5}), std::invalid_argument);
  EXPECT_THROW(Rig({.pace_by_kind = {{"gpu", {.in_flight = 0}}}}), std::invalid_argument);
}

}  // namespace
}  // namespace offstage::universe
