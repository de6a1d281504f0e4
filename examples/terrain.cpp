// Makes a tile of a moon here, then through a source whose cache outlives it.

#include <cstdio>
#include <filesystem>
#include <offstage/planet/gpu_tiles.hpp>
#include <offstage/universe/tasks.hpp>
#include <offstage/universe/tile_cache.hpp>
#include <offstage/universe/tile_store.hpp>

using namespace offstage::universe;
using offstage::planet::GpuTiles;

namespace {

/// One run of a program. It returns how many tiles the cache had.
std::uint64_t visit(const SurfaceParameters& surface, Region region, bool has_gpu) {
  offstage::Pool pool{offstage::threads(tasks())};
  const auto gpu_tiles = has_gpu ? std::make_shared<GpuTiles>(pool.inbox()) : nullptr;
  Preparer preparer(pool);
  HeightfieldSource source(preparer);
  TileCache cache(pool.inbox(), offstage::threads(sqlite_tile_store("tiles.db")));
  if (gpu_tiles) source.add(CachedTiles(cache, gpu_tiles, GpuTiles::cache_space()));
  source.add(CachedTiles(cache, PoolTiles(pool)));

  if (!source.submit(surface, {.region = region}).get() || !cache.flush().get()) return 0;
  return cache.stats().hits;
}

}  // namespace

int main(int argc, char** /*argv*/) {
  const SurfaceParameters moon = make_surface(seed_from_text("Selene"), BodyKind::moon);
  const Vec3 site = direction(LatLon{.lat = 10, .lon = 20});

  auto tile = generate_heightfield(moon, {.region = locate(site, 12).region});  // on this thread
  auto metres = ground_elevation(moon, site);                                   // one point
  if (!tile || !metres) return 1;
  std::printf("%.0f m, in a tile of %.0f to %.0f\n", *metres, tile->minElevation,
              tile->maxElevation);

  const bool has_gpu = argc > 1;
  std::filesystem::remove("tiles.db");
  return visit(moon, tile->region, has_gpu) == 0 && visit(moon, tile->region, has_gpu) == 1 ? 0 : 1;
}
