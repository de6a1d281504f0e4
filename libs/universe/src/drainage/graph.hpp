#pragma once

#include <cstdint>
#include <vector>

#include "offstage/universe/detail/sketch.hpp"
#include "offstage/universe/drainage.hpp"

namespace offstage::universe {

inline constexpr std::uint32_t drainage_cells = face_count * drainage_side * drainage_side;

inline std::uint32_t cell_index(const Region& cell) {
  return (cell.face * drainage_side + cell.j) * drainage_side + cell.i;
}

inline Region cell_region(std::uint32_t index) {
  const auto n = static_cast<int>(index);
  return {n / (drainage_side * drainage_side), drainage_level, n % drainage_side,
          n / drainage_side % drainage_side};
}

/// The sketch must be of a wet body, and have no graph yet.
Drainage build_drainage(const Sketch& sketch);

/// Fails unless the graph is that surface's, and safe to sample.
Result<void> validate(const Drainage& drainage, const SurfaceParameters& surface);

/// Of every field but a map's samples.
Seed fingerprint(const SurfaceParameters& surface);

/// A node, with what is needed only while the graph is built.
struct Node {
  Vec3 toward{};
  double ground = 0;
  double spill = 0;
  double bed = 0;
  /// The land of its own cell, and that with all upstream, in steradians.
  double own_area = 0;
  double area = 0;
  /// What runs off its own cell, as a share of the heaviest rain, and `area` weighted by that.
  double runoff = 0;
  double flow = 0;
  std::uint32_t receiver = 0;
  bool sea = false;
  /// Counted from 1, or 0 if it is in none.
  int lake = 0;
  std::vector<std::uint32_t> neighbours{};
};

/// Fills in `waterways`, `starts` and `listed`.
void trace_waterways(const Sketch& sketch, const std::vector<Node>& nodes, Drainage& drainage);

}  // namespace offstage::universe
