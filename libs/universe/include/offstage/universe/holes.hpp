#pragma once

/// @file
/// Experimental: this may change in the next release.

#include <memory>
#include <span>

#include "offstage/universe/streamer.hpp"

namespace offstage::universe {

/// Checks a list of tiles against the ground itself. It asks the generator, or you, where the
/// ground and the water are, and shares no code with the `Streamer`'s selection or culling.
///
/// One thread at a time may use it. A count takes about 0.1 ms, and far longer
/// after the eye has jumped, so keep it out of a frame that matters.
class HoleCounter {
 public:
  /// The surface must be valid.
  HoleCounter(SurfaceParameters surface, PreparedSurface prepared);
  /// `top` gives the ground or the water over it.
  HoleCounter(const Shell& shell, HeightFunction top);
  HoleCounter(const HoleCounter&) = delete;
  HoleCounter& operator=(const HoleCounter&) = delete;
  ~HoleCounter();

  /// The regions that no tile covers, though some of their ground is in the picture and not past
  /// the horizon. Each is as large as it can be, so one missing tile counts once.
  int count(const View& view, std::span<const DrawnTile> drawn);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace offstage::universe
