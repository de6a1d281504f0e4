#include "tiles/worker.hpp"

#include <tuple>
#include <utility>

#include "offstage/coroutine.hpp"
#include "tiles/kernel.hpp"
#include "tiles/kernel_code.hpp"

namespace offstage::planet::detail {
namespace {

struct Batch {
  std::vector<QueuedTile> tiles{};
  /// Empty if there is nothing to wait for.
  Job<gpu::LentBytes> reading{};
};

Batch dispatch_next(TileQueue& queue, TileKernel& kernel, std::size_t most) {
  std::vector<QueuedTile> tiles = queue.take(most);
  if (tiles.empty()) return {};
  if (!kernel.holds_body_of(tiles.front().order)) {
    if (const Result<void> uploaded = kernel.upload_body_of(tiles.front().order); !uploaded) {
      for (QueuedTile& tile : tiles) tile.promise.settle(std::unexpected(uploaded.error()));
      return {};
    }
    queue.count_upload();
  }
  std::vector<universe::HeightfieldRequest> requests;
  requests.reserve(tiles.size());
  for (const QueuedTile& tile : tiles) requests.push_back(tile.order.request);
  return {std::move(tiles), kernel.run(requests)};
}

void deliver(std::vector<QueuedTile> tiles, std::span<const std::byte> bytes) {
  for (std::size_t index = 0; index < tiles.size(); ++index) {
    auto& [order, promise] = tiles[index];
    if (!promise.canceled()) promise.settle(TileKernel::unpack(bytes, index, order.request.region));
  }
}

}  // namespace

// NOLINTBEGIN(performance-unnecessary-value-param): a coroutine outlives its caller's arguments.
Job<void> serve_tiles(Inbox inbox, std::shared_ptr<TileQueue> queue, GpuTilesOptions options,
                      std::string code) {
  // NOLINTEND(performance-unnecessary-value-param)
  const auto retire = [queue, log = options.log](const std::string& reason) {
    if (queue->retire(reason) && log) log(LogLevel::warning, "no more tiles on the GPU: " + reason);
  };
  gpu::DeviceOptions wanted{.features = {}, .software = options.software, .log = nullptr};
  wanted.on_lost = [retire](const std::string& why) { retire("the device was lost: " + why); };
  const Result<gpu::Device> device = co_await gpu::Device::request(inbox, std::move(wanted));
  if (!device) {
    queue->retire(device.error().message);
    co_return;
  }
  const gpu::Program program(
      gpu::ComputeSpec{"tiles", code.empty() ? kernel_code() : std::move(code)});
  if (const Result<void> built = co_await device->pipelines().request(program).built(); !built) {
    retire(built.error().message);
    co_return;
  }
  TileKernel kernel(*device, program, options.batch);
  queue->start(device->adapter().name);

  Batch flying;
  while (!queue->is_retired()) {
    if (queue->is_loss_asked_for()) device->lose("it was given up");
    Result<gpu::LentBytes> read;
    if (flying.reading) {
      read = co_await flying.reading;
    } else {
      std::ignore = co_await queue->arrival(inbox);
    }
    // Dropping a batch fails its jobs as unavailable.
    if (const std::optional<std::string> why = device->lost()) {
      retire("the device was lost: " + *why);
    } else if (!read || device->unchecked_errors() != 0) {
      retire(read ? "the device refused a dispatch" : read.error().message);
    } else {
      // The GPU works on the next while this one is unpacked.
      deliver(std::exchange(flying, dispatch_next(*queue, kernel, options.batch)).tiles,
              read->bytes);
    }
  }
}

}  // namespace offstage::planet::detail
