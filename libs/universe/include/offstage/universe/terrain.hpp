#pragma once

/// @file
/// Experimental: this may change in the next release.

#include <functional>
#include <optional>
#include <string>

#include "offstage/pool.hpp"
#include "offstage/universe/heightfield.hpp"

namespace offstage::universe {

/// Starts the making of one tile, and never blocks. It is called on the thread of the inbox that
/// its jobs settle in. A job is cancelled once its tile is no longer wanted.
using TileMaker = std::function<Job<Heightfield>(const HeightfieldRequest&, const JobOptions&)>;

/// Any ground that can be streamed: a shell round a body's centre, and a maker of its tiles.
struct Terrain {
  /// In metres, from the centre to the datum, which heights are measured from.
  double radius = 6371e3;
  /// The range of its heights. A `Streamer` widens it if a tile passes it.
  double lowest = 0;
  double highest = 0;
  /// No finer tile is asked for. `level_for` gives it from the size of your data's cells.
  int deepest_level = 0;
  /// A tile may leave `cover` and `water` empty.
  TileMaker tiles{};
  /// The level of the sea, if there is one. It covers the lower ground of a tile with no `water`.
  std::optional<double> sea{};
  /// Names what makes the tiles now, or gives nothing while none can be made. May be null.
  std::function<std::optional<std::string>()> producer{};
};

/// Whether a tile that failed so is asked for again: its worker died, say, or it timed out.
bool may_pass(ErrorCode code);

/// Fails with a message that names the first field out of range.
Result<void> validate(const Terrain& terrain);

/// The first level whose cells are no wider than that, in tiles of the default resolution.
int level_for(double cell_metres, double radius);

/// Gives metres above the datum along a unit vector.
using HeightFunction = std::function<double(Vec3)>;

/// The tile of a function, with no cover and no water. The request must be valid.
Heightfield sample_heights(const HeightfieldRequest& request, const HeightFunction& height);

/// Runs `sample_heights` on a pool of threads, which must outlive what this returns. Several
/// threads call the function at once.
TileMaker height_tiles(Pool& pool, HeightFunction height);

}  // namespace offstage::universe
