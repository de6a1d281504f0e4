#include <algorithm>
#include <bit>
#include <cmath>

#include "drainage/graph.hpp"
#include "surface_fields.hpp"

namespace offstage::universe {
namespace {

bool is_sound(const WaterwayEnd& end) {
  const auto is_near = [](float part) { return std::abs(part) < 2; };
  return std::ranges::all_of(end.at, is_near) && std::abs(end.level) < 1e9F && end.depth >= 0 &&
         end.depth < 1e9F && end.halfWidth >= 0 && end.reach > end.halfWidth && end.reach < 1;
}

}  // namespace

Seed fingerprint(const SurfaceParameters& surface) {
  Seed seed = surface.seed;
  for (const double field : numeric_fields(surface)) {
    const auto bits = std::bit_cast<std::uint64_t>(field);
    seed = derive(derive(seed, "", static_cast<std::uint32_t>(bits)), "", bits >> 32);
  }
  return seed;
}

Result<void> validate(const Drainage& drainage, const SurfaceParameters& surface) {
  if (drainage.fingerprint != fingerprint(surface)) {
    return failure("drainage was prepared for another surface");
  }
  const auto& [print, nodes, waterways, starts, listed] = drainage;
  const auto is_way = [&](std::uint32_t index) { return index < waterways.size(); };
  if (starts.size() != drainage_cells + 1 || !std::ranges::is_sorted(starts) ||
      starts[drainage_cells] != listed.size() || !std::ranges::all_of(listed, is_way)) {
    return failure("drainage.starts and drainage.listed do not list its waterways");
  }
  for (const Waterway& way : waterways) {
    if (!is_sound(way.from) || !is_sound(way.to)) {
      return failure("drainage.waterways has a value out of range");
    }
  }
  return {};
}

}  // namespace offstage::universe
