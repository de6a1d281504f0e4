#include "world/tile_supply.hpp"

#include <algorithm>
#include <csignal>
#include <format>
#include <tuple>

#include "offstage/coroutine.hpp"
#include "world/open_layers.hpp"

namespace offstage::cli {
namespace {

/// Room for the map in a worker's cache, or it would be sent again with every tile.
std::size_t cache_bytes(const universe::SurfaceParameters& surface) {
  const std::size_t samples = surface.elevationMap ? surface.elevationMap->samples.size() : 0;
  return PoolOptions{}.shared_cache_bytes + samples * sizeof(std::uint16_t);
}

}  // namespace

TileSupply::TileSupply(const Registry& registry, const PoolFlags& pool_flags,
                       const WorldFlags& world, universe::SurfaceParameters largest,
                       const universe::TileCacheOptions& cache_options)
    : surface(std::move(largest)),
      pool(pool_flags.make_pool(registry, {.shared_cache_bytes = cache_bytes(surface)})),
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

Result<void> TileSupply::lay_over(const World& world) {
  if (world.layers.empty()) return {};
  auto layers = start_readers(world, inbox()).and_then([&](Pool started) {
    return open_layers(readers.emplace(std::move(started)), world);
  });
  if (!layers) return std::unexpected(layers.error());
  if (layers->empty()) return {};
  if (insists_on_gpu_) {
    log_warnings(LogLevel::warning, "the pool makes the tiles: the GPU reads no elevation files");
  }

  const universe::Layer finest = std::ranges::min(*layers, {}, [](const universe::Layer& layer) {
    return std::pair(!layer.summit, layer.pixel_metres);
  });
  for (const universe::Layer& layer : *layers) reaches.push_back(layer.reach);
  summit = finest.summit;
  middle = finest.reach.centre();
  universe::LayeredOptions options{.body = surface, .detail = world.detail};
  std::string revision = revision_of(*layers, options);
  if (surface.elevationMap) {
    const Result<universe::PreparedSurface> prepared = preparer.when_prepared(surface).get();
    if (!prepared) return std::unexpected(prepared.error());
    options.base = source.terrain(surface, *prepared);
    std::ignore = ready().get();
    revision += std::format(" over {} by the {}@{}", world.globe_revision, source.kind(),
                            universe::GenerateHeightfield::version);
  }
  layered = layered_terrain(pool, *std::move(layers), std::move(options));
  layered->producer = [this] {
    return pool.available() ? std::optional<std::string>("pool") : std::nullopt;
  };
  if (cache) layered->tiles = cache->wrap(std::move(layered->tiles), revision);
  return {};
}

Job<void> TileSupply::ready() {
  if (!gpu) co_return;
  if (const Result<std::string> adapter = co_await gpu->ready(); !adapter && insists_on_gpu_) {
    log_warnings(LogLevel::warning, "the pool makes the tiles: " + adapter.error().message);
  }
}

std::size_t TileSupply::queued() const {
  return pool.queued() + (readers ? readers->queued() : 0) + (gpu ? gpu->stats().queued : 0);
}

std::optional<universe::TileCacheStats> TileSupply::flush_cache() {
  if (!cache) return std::nullopt;
  std::ignore = cache->flush().get();  // A failure has been logged and counted.
  return cache->stats();
}

}  // namespace offstage::cli
