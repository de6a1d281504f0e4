#include "world/tile_supply.hpp"

#include <csignal>
#include <tuple>

#include "offstage/coroutine.hpp"

namespace offstage::cli {
namespace {

/// Room for the map in a worker's cache, or it would be sent again with every tile.
std::size_t cache_bytes(const universe::SurfaceParameters& surface) {
  const std::size_t samples = surface.elevationMap ? surface.elevationMap->samples.size() : 0;
  return PoolOptions{}.shared_cache_bytes + samples * sizeof(std::uint16_t);
}

}  // namespace

TileSupply::TileSupply(const Registry& registry, const PoolFlags& pool_flags,
                       const WorldFlags& world, const universe::SurfaceParameters& surface,
                       const universe::TileCacheOptions& cache_options)
    : pool(pool_flags.make_pool(registry, {.shared_cache_bytes = cache_bytes(surface)})),
      insists_on_gpu_(world.producer == "gpu") {
  if (world.producer != "cpu") {
    gpu = std::make_shared<planet::GpuTiles>(inbox(),
                                             planet::GpuTilesOptions{.software = insists_on_gpu_});
  }
  if (!world.cache) {
    if (gpu) source.add(gpu);
    source.add(universe::PoolTiles(pool));
    return;
  }
  // A cache that passes the limit on a file's size then gets an error, and gives way.
  std::signal(SIGXFSZ, SIG_IGN);
  cache.emplace(inbox(), threads(universe::sqlite_tile_store(*world.cache)), cache_options);
  if (gpu) source.add(universe::CachedTiles(*cache, gpu, planet::GpuTiles::cache_space()));
  source.add(universe::CachedTiles(*cache, universe::PoolTiles(pool)));
}

Job<void> TileSupply::ready() {
  if (!gpu) co_return;
  if (const Result<std::string> adapter = co_await gpu->ready(); !adapter && insists_on_gpu_) {
    log_warnings(LogLevel::warning, "the pool makes the tiles: " + adapter.error().message);
  }
}

std::size_t TileSupply::queued() const { return pool.queued() + (gpu ? gpu->stats().queued : 0); }

std::optional<universe::TileCacheStats> TileSupply::flush_cache() {
  if (!cache) return std::nullopt;
  std::ignore = cache->flush().get();  // A failure has been logged and counted.
  return cache->stats();
}

}  // namespace offstage::cli
