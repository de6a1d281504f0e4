#include "offstage/planet/gpu_tiles.hpp"

#include <stdexcept>
#include <utility>

#include "tile_host.hpp"
#include "tiles/kernel_code.hpp"

namespace offstage::planet {
namespace {

/// Raise it with any change to the shaders that the generator's version does not come with.
constexpr int kernel_revision = 1;
/// Its coordinates on a face are exact through this level.
constexpr int deepest_gpu_level = 23;
/// WebGPU's default limit on a binding is 128 MiB, and a little of that is spare.
constexpr std::size_t most_map_samples = (std::size_t{1} << 26U) - 16;

}  // namespace

std::string GpuTiles::cache_space() {
  return "gpu@" + std::to_string(universe::GenerateHeightfield::version) + "." +
         std::to_string(kernel_revision);
}

GpuTiles::GpuTiles(const Inbox& inbox, GpuTilesOptions options)
    : GpuTiles(inbox, std::move(options), {}) {}

GpuTiles::GpuTiles(const Inbox& inbox, GpuTilesOptions options, std::string code)
    : inbox_(inbox), queue_(std::make_shared<detail::TileQueue>()) {
  if (options.batch < 1 || options.batch > 256) {
    throw std::invalid_argument("GpuTilesOptions: batch must be 1 to 256");
  }
  host_ = std::make_unique<detail::TileHost>(queue_, std::move(options), std::move(code));
}

GpuTiles::~GpuTiles() { queue_->retire("the source was destroyed"); }

Job<std::string> GpuTiles::ready() {
  Job<std::string> job;
  queue_->await_start({inbox_, job});
  return job;
}

bool GpuTiles::available() const { return queue_->available(); }
std::string GpuTiles::unavailable_reason() const { return queue_->unavailable_reason(); }
GpuTilesStats GpuTiles::stats() const { return queue_->stats(); }
void GpuTiles::lose_device() { queue_->ask_for_loss(); }

bool GpuTiles::supports(const universe::TileOrder& order) const {
  const auto& [region, resolution, border, seabed] = order.request;
  const auto& map = order.surface.elevationMap;
  return resolution == detail::tile_resolution && border == detail::tile_border &&
         is_valid(region) && region.level <= deepest_gpu_level &&
         (!map || map->samples.size() <= most_map_samples);
}

Job<universe::Heightfield> GpuTiles::submit(const universe::TileOrder& order) {
  Job<universe::Heightfield> job;
  Promise promise(inbox_, job);
  if (supports(order)) {
    queue_->push({order, std::move(promise)});
  } else {
    promise.settle(failure(ErrorCode::unavailable, "the GPU does not make such tiles"));
  }
  return job;
}

}  // namespace offstage::planet
