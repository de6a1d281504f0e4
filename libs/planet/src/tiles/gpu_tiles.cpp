#include "offstage/planet/gpu_tiles.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "tile_worker.hpp"
#include "tiles/kernel_code.hpp"

namespace offstage::planet {
namespace {

using State = detail::TileStatus::State;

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
    : inbox_(inbox), status_(std::make_shared<detail::TileStatus>()) {
  if (options.batch < 1 || options.batch > 256) {
    throw std::invalid_argument("GpuTilesOptions: batch must be 1 to 256");
  }
  worker_ = std::make_unique<detail::TileWorker>(
      inbox, detail::TileSetup{std::move(options), std::move(code), status_});
}

GpuTiles::~GpuTiles() = default;

Job<std::string> GpuTiles::ready() {
  Job<std::string> job;
  worker_->await_start({inbox_, job});
  return job;
}

bool GpuTiles::available() const { return status_->state == State::available; }

std::string GpuTiles::unavailable_reason() const {
  const State state = status_->state;
  if (state == State::retired) return status_->reason;
  return state == State::starting ? "its shader is still being built" : "";
}

GpuTilesStats GpuTiles::stats() const {
  const std::size_t queued = std::ranges::count_if(open_, [](const auto& each) {
    const auto tile = each.lock();
    return tile && !tile->is_taken && !tile->promise.canceled();
  });
  return {queued, status_->batches, status_->tiles, status_->largest_batch, status_->uploads};
}

void GpuTiles::lose_device() { worker_->lose_device(); }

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
    auto tile = std::make_shared<detail::OpenTile>(order, std::move(promise));
    if (open_.size() == open_.capacity()) {
      std::erase_if(open_, [](const auto& each) { return each.expired(); });
      open_.reserve(2 * open_.size());
    }
    open_.push_back(tile);
    worker_->add(std::move(tile));
  } else {
    promise.settle(failure(ErrorCode::unavailable, "the GPU does not make such tiles"));
  }
  return job;
}

}  // namespace offstage::planet
