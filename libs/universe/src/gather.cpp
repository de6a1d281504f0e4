#include "gather.hpp"

#include <cmath>

#include "hash.hpp"

namespace offstage::universe {
namespace {

std::uint32_t hash_cell(std::uint32_t seed, int x, int y, int z) {
  const auto [along_x, along_y, along_z] = recipe::hash::axes;
  return scramble((x * along_x + seed) ^ (y * along_y) ^ (z * along_z));
}

/// The low three bytes of the hash place a ball in its cell.
double jitter(std::uint32_t hash, int axis) { return (((hash >> (8 * axis)) & 255) + 0.5) / 256; }

std::vector<Crater> gather_rung(const Rung& rung, const Ball& tile) {
  constexpr double widest = 0.5;
  const double sphere = rung.cells_per_radius;
  const Ball within{tile.centre * sphere, tile.radius * sphere};
  const auto first = [&](double at) {
    return static_cast<int>(std::floor(at - within.radius - widest));
  };
  const auto last = [&](double at) {
    return static_cast<int>(std::floor(at + within.radius + widest));
  };
  const auto [cx, cy, cz] = within.centre;

  std::vector<Crater> craters;
  for (int z = first(cz); z <= last(cz); ++z) {
    for (int y = first(cy); y <= last(cy); ++y) {
      for (int x = first(cx); x <= last(cx); ++x) {
        const std::uint32_t hash = hash_cell(rung.seed, x, y, z);
        const Ball extent{{x + jitter(hash, 0), y + jitter(hash, 1), z + jitter(hash, 2)}, widest};
        if (hash > rung.threshold || !extent.touches(within)) continue;
        if (std::abs(length(extent.centre) - sphere) < widest) craters.push_back({extent, hash});
      }
    }
  }
  return craters;
}

}  // namespace

GatheredCraters gather_craters(const Sketch& sketch, const Ball& tile, double least_cell) {
  GatheredCraters gathered;
  for (const Rung& rung : sketch.ladder) {
    if (rung.cells_per_radius * least_cell > 1) break;
    gathered.push_back(gather_rung(rung, tile));
  }
  return gathered;
}

}  // namespace offstage::universe
