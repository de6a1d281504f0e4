#pragma once

#include <memory>
#include <string>

#include "tiles/queue.hpp"

namespace offstage::planet::detail {

/// Serves the queue on the inbox's thread, until it has retired. With no `code` it builds the
/// generator's kernel.
Job<void> serve_tiles(Inbox inbox, std::shared_ptr<TileQueue> queue, GpuTilesOptions options,
                      std::string code);

}  // namespace offstage::planet::detail
