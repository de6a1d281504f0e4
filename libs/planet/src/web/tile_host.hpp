#pragma once

#include <utility>

#include "offstage/gpu/loop.hpp"
#include "tiles/worker.hpp"

namespace offstage::planet::detail {

/// The loop's inbox is pumped after the frame, so a frame's requests gather by themselves.
class TileHost {
 public:
  TileHost(std::shared_ptr<TileQueue> queue, GpuTilesOptions options, std::string code) {
    serve_tiles(gpu::loop_inbox(), std::move(queue), std::move(options), std::move(code));
  }
};

}  // namespace offstage::planet::detail
