#pragma once

#include <utility>

#include "offstage/gpu/loop.hpp"
#include "tiles/maker.hpp"

namespace offstage::planet::detail {

/// A maker on the page's loop. The inline port would copy each surface, and hide priorities.
class TileWorker : public TileMaker {
 public:
  TileWorker(const Inbox& /*inbox*/, TileSetup setup)
      : TileMaker(gpu::loop_inbox(), std::move(setup)) {}

  /// The loop's inbox is pumped after the frame, so a frame's requests gather by themselves.
  void add(std::shared_ptr<OpenTile> tile) {
    TileMaker::add(std::move(tile));
    wake();
  }
};

}  // namespace offstage::planet::detail
