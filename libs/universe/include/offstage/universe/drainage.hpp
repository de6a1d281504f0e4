#pragma once

#include <array>
#include <cstdint>

#include "offstage/buffer.hpp"
#include "offstage/universe/surface.hpp"

// Where a body's rain goes. It is plain data, built once and read by any thread.
namespace offstage::universe {

/// The graph has a node in each region of this level, ordered by face, then `j`, then `i`.
inline constexpr int drainage_level = 6;
inline constexpr int drainage_side = 1 << drainage_level;

/// Heights are in metres above the datum.
struct DrainageNode {
  /// A unit vector.
  std::array<float, 3> toward{};
  /// The landform, before rivers cut it.
  float ground = 0;
  /// How high water here must stand to leave.
  float spill = 0;
  /// The height of the river's course, or of the lake or the sea. It never rises downstream.
  float bed = 0;
  /// The square metres of land that drain through here.
  float area = 0;
  /// The next node downstream. The sea's nodes, and sinks, are their own.
  std::uint32_t receiver = 0;
};

/// One end of a `Waterway`. Lengths with no unit are in radii of the body.
struct WaterwayEnd {
  /// Where the meanders carry the node to.
  std::array<float, 3> at{};
  /// Of the water, in metres above the datum.
  float level = 0;
  float halfWidth = 0;
  /// In metres.
  float depth = 0;
  /// How far from its middle it shapes the ground.
  float reach = 0;
  /// 1 for a lake, and 0 for a river.
  float lake = 0;
};

/// A stretch of a river, or a strip of a lake.
struct Waterway {
  WaterwayEnd from{};
  WaterwayEnd to{};
};

struct Drainage {
  /// Stands for the surface that it was built for.
  Seed fingerprint{};
  Buffer<DrainageNode> nodes{};
  Buffer<Waterway> waterways{};
  /// Those that may reach the region of node n are `listed[starts[n]]` up to `listed[starts[n +
  /// 1]]`, in rising order.
  Buffer<std::uint32_t> starts{};
  Buffer<std::uint32_t> listed{};
};

/// Whether a body has rivers and lakes, and so a drainage graph. It builds nothing.
bool is_wet(const SurfaceParameters& surface);

}  // namespace offstage::universe
