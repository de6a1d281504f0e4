#include "offstage/planet/gpu_tiles.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <cstdio>
#include <random>

#include "deviation.hpp"
#include "offstage/compose.hpp"
#include "offstage/universe/tasks.hpp"
#include "tiles.hpp"

namespace offstage::planet {

struct detail::GpuTilesAccess {
  static std::shared_ptr<GpuTiles> with_code(const Inbox& inbox, GpuTilesOptions options,
                                             std::string code) {
    return std::shared_ptr<GpuTiles>(new GpuTiles(inbox, std::move(options), std::move(code)));
  }
};

namespace {

using namespace universe;
using ::testing::HasSubstr;

struct TileRig {
  explicit TileRig(std::string code = {})
      : gpu(detail::GpuTilesAccess::with_code(pool.inbox(),
                                              {.software = true,
                                               .log =
                                                   [this](auto, auto) {
                                                     ++warnings;
                                                     warnings.notify_all();
                                                   }},
                                              std::move(code))),
        adapter(gpu->ready().get()) {
    source.add(gpu);
    source.add(PoolTiles(pool));
  }

  std::vector<Job<Heightfield>> submit(const SurfaceParameters& surface, int count) {
    std::vector<Job<Heightfield>> jobs;
    jobs.reserve(count);
    for (int k = 0; k < count; ++k) jobs.push_back(source.submit(surface, {{k % 6, 9, k, 300}}));
    return jobs;
  }

  std::atomic<int> warnings = 0;
  Pool pool{threads(universe::tasks()), {.workers = 1}};
  Preparer preparer{pool};
  HeightfieldSource source{preparer};
  std::shared_ptr<GpuTiles> gpu;
  Result<std::string> adapter;
  const SurfaceParameters moon = body(BodyKind::moon);
};

/// Where rounding is likeliest to show, and a few places besides.
std::vector<Vec3> places_on(const PreparedSurface& prepared, std::mt19937& random) {
  std::vector<Vec3> places{{1, 1, 1}, {0, 1, 0}, {-1, -0.3, 0}};
  std::normal_distribution<double> normal;
  for (int k = 0; k < 3; ++k) places.push_back({normal(random), normal(random), normal(random)});
  if (!prepared.drainage) return places;
  const auto& nodes = prepared.drainage->nodes;
  const auto add = [&](const auto& is_wanted) {
    for (int tries = 0; tries < 100'000; ++tries) {
      const DrainageNode& node = nodes[random() % nodes.size()];
      if (is_wanted(node))
        return places.push_back({node.toward[0], node.toward[1], node.toward[2]});
    }
  };
  for (int k = 0; k < 3; ++k) {
    add([](const DrainageNode& node) { return node.area > 3e11 && node.spill <= node.ground; });
    add([&](const DrainageNode& node) {
      return node.spill > node.ground && &nodes[node.receiver] != &node;
    });
  }
  return places;
}

class Tolerance : public ::testing::TestWithParam<int> {};

TEST_P(Tolerance, HoldsAtEveryLevel) {
  TileRig rig;
  ASSERT_TRUE(rig.adapter) << rig.adapter.error().message;
  const SurfaceParameters surface = every_body()[GetParam()];
  std::mt19937 random(GetParam());
  const auto places = places_on(rig.preparer.when_prepared(surface).get().value(), random);
  Deviation deviation;
  for (int level = 0; level <= 23; ++level) {
    std::vector<Job<Heightfield>> jobs;
    jobs.reserve(places.size());
    const bool seabed = level % 3 != 0;
    for (const Vec3 place : places) {
      jobs.push_back(
          rig.source.submit(surface, {.region = locate(place, level).region, .seabed = seabed}));
    }
    for (Job<Heightfield>& job : jobs) deviation.add(surface, job.get().value(), seabed);
  }
  std::printf("%s: elevation %.3f and water %.3f of the tolerance, cover %d\n",
              rig.adapter->c_str(), deviation.elevation, deviation.water, deviation.cover);
  EXPECT_EQ(rig.gpu->stats().tiles, 24 * places.size());
  EXPECT_THAT(deviation.elevation, ::testing::AllOf(::testing::Gt(0), ::testing::Le(1)));
  EXPECT_LE(deviation.water, 1);
  EXPECT_LE(deviation.cover, 2);
}

INSTANTIATE_TEST_SUITE_P(GpuTiles, Tolerance, ::testing::Range(0, 5));

TEST(GpuTiles, AgreeExactlyOnSharedVertices) {
  TileRig rig;
  const auto tile = [&](Region region) {
    return rig.source.submit(rig.moon, {region}).get().value();
  };
  const Heightfield whole = tile({0, 17, 0, 77});
  const Heightfield quarter = tile({0, 18, 0, 154});
  const Heightfield beside = tile({4, 17, (1 << 17) - 1, 77});
  for (int row = 0; row <= 32; ++row) {
    EXPECT_EQ(elevation_at(whole, row, 0), elevation_at(beside, row, 64));
    EXPECT_EQ(elevation_at(whole, row, row), elevation_at(quarter, 2 * row, 2 * row));
  }
}

TEST(GpuTiles, GiveTheSameBitsAloneOrInABatchOfOneSurface) {
  TileRig rig;
  const SurfaceParameters ice = body(BodyKind::ice);
  const std::array<std::pair<const SurfaceParameters*, bool>, 3> kinds{
      {{&rig.moon, false}, {&ice, false}, {&ice, true}}};
  const auto submit = [&](int k) {
    const auto [surface, seabed] = kinds[k % 3];
    return rig.source.submit(*surface, {.region = {k % 6, 7, k, 5}, .seabed = seabed});
  };
  std::vector<Job<Heightfield>> jobs(120);
  for (int k = 0; k < 120; ++k) jobs[k] = submit(k);
  const auto tiles = when_all(rig.pool.inbox(), std::move(jobs)).get().value();
  EXPECT_EQ(rig.gpu->stats().largest_batch, 16);
  for (int k = 0; k < 120; k += 7) EXPECT_EQ(digest(submit(k).get().value()), digest(tiles[k]));
}

TEST(GpuTiles, SendASurfaceOnlyWhenItChanges) {
  TileRig rig;
  for (auto& job : rig.submit(rig.moon, 40)) EXPECT_TRUE(job.get());
  EXPECT_EQ(rig.gpu->stats().uploads, 1);
}

TEST(GpuTiles, LeaveLevel24AndOddShapesToThePool) {
  TileRig rig;
  for (const HeightfieldRequest request :
       {HeightfieldRequest{{0, 24, 5, 5}}, {{0, 3, 1, 1}, 33}, {{0, 3, 1, 1}, 65, 1}}) {
    EXPECT_EQ(digest(rig.source.submit(rig.moon, request).get().value()),
              digest(tile_of(rig.moon, request)));
  }
  EXPECT_THAT(rig.source.submit(rig.moon, {{0, 3, 8, 0}}).get().error().message,
              HasSubstr("region"));
  const Shared vast(ElevationMap{1 << 13, 1 << 13, Buffer<std::uint16_t>(1 << 26)});
  EXPECT_FALSE(rig.gpu->supports({{.elevationMap = vast}}));
  EXPECT_EQ(rig.gpu->stats().tiles, 0);
  EXPECT_EQ(rig.source.kind(), "gpu");
}

TEST(GpuTiles, FailABadSurfaceWithNoRetryAndGoOn) {
  TileRig rig;
  SurfaceParameters bad = rig.moon;
  bad.roughness = -1;
  EXPECT_THAT(rig.source.submit(bad, {}).get().error().message, HasSubstr("roughness"));
  EXPECT_TRUE(rig.source.submit(rig.moon, {}).get());
  EXPECT_EQ(rig.pool.stats().failed + rig.pool.stats().completed, 0);
}

TEST(GpuTiles, HoldAWetBodyBackUntilItIsPrepared) {
  TileRig rig;
  Pool by_hand{inlined(universe::tasks()), {.inbox = &rig.pool.inbox()}};
  Preparer preparer(by_hand);
  HeightfieldSource source(preparer);
  source.add(rig.gpu);
  Job<Heightfield> wet = source.submit(body(BodyKind::ocean), {});
  EXPECT_EQ(rig.gpu->stats().queued + rig.gpu->stats().tiles, 0);
  EXPECT_EQ(by_hand.queued(), 1);
  EXPECT_TRUE(wet.get());
  EXPECT_EQ(rig.gpu->stats().tiles, 1);
}

TEST(GpuTiles, RunNothingThatWasCancelledAndTheUrgentFirst) {
  TileRig rig;
  auto jobs = rig.submit(rig.moon, 512);
  jobs.back().reprioritize(1);
  EXPECT_TRUE(jobs.back().get());
  for (auto& job : jobs) job.cancel();
  EXPECT_EQ(rig.gpu->stats().queued, 0);
  EXPECT_TRUE(rig.source.submit(rig.moon, {}).get());
  EXPECT_LT(rig.gpu->stats().tiles, 512);
  EXPECT_EQ(jobs[510].get().error().code, ErrorCode::canceled);
}

TEST(GpuTiles, CompleteEveryHandleWhenTheDeviceIsLost) {
  TileRig rig;
  auto jobs = rig.submit(rig.moon, 300);
  EXPECT_TRUE(jobs.front().get());
  rig.gpu->lose_device();
  for (int k = 1; k < 300; ++k) EXPECT_EQ(jobs[k].get().value().region.i, k);
  EXPECT_GT(rig.pool.stats().completed, 0);
  EXPECT_EQ(rig.source.kind(), "pool");
  EXPECT_THAT(rig.gpu->unavailable_reason(), HasSubstr("lost"));
  EXPECT_EQ(rig.gpu->submit({rig.moon}).get().error().code, ErrorCode::unavailable);
  EXPECT_EQ(rig.warnings, 1);
}

TEST(GpuTiles, RetireWhenTheShaderDoesNotBuild) {
  TileRig rig("@compute fn main() { nonsense }");
  EXPECT_EQ(rig.adapter.error().code, ErrorCode::unavailable);
  EXPECT_EQ(digest(rig.source.submit(rig.moon, {}).get().value()), digest(tile_of(rig.moon, {})));
  EXPECT_EQ(rig.source.kind(), "pool");
  rig.warnings.wait(0);
  EXPECT_EQ(rig.warnings, 1);
}

TEST(GpuTiles, LeaveTheCallbacksOfOpenJobsToTheNextPump) {
  const Inbox inbox;
  std::vector<ErrorCode> codes;
  const auto note = [&](const auto& result) { codes.push_back(result.error().code); };
  {
    GpuTiles gpu(inbox, {.software = true});
    gpu.ready().then(note);
    gpu.submit({body(BodyKind::moon)}).then(note);
  }
  EXPECT_TRUE(codes.empty());
  inbox.pump();
  EXPECT_EQ(codes, std::vector(2, ErrorCode::unavailable));
}

TEST(GpuTiles, FailOpenJobsWhenDestroyed) {
  const Inbox inbox;
  Job<Heightfield> job = GpuTiles(inbox, {.software = true}).submit({body(BodyKind::moon)});
  EXPECT_EQ(job.get().error().code, ErrorCode::unavailable);
  EXPECT_THROW(GpuTiles(inbox, {.batch = 0}), std::invalid_argument);
}

}  // namespace
}  // namespace offstage::planet
