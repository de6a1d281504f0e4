#include "spare_devices.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

namespace offstage::gpu::detail {
namespace {

struct Spares {
  std::mutex mutex;
  std::vector<SpareDevice> all;
};

Spares& spares() {
  static auto* const kept = new Spares;  // A device may itself be a static.
  return *kept;
}

}  // namespace

void keep_spare(SpareDevice spare) {
  const std::scoped_lock lock(spares().mutex);
  spares().all.push_back(std::move(spare));
}

std::optional<SpareDevice> take_spare(const DeviceKind& kind) {
  const std::scoped_lock lock(spares().mutex);
  std::vector<SpareDevice>& all = spares().all;
  const auto found = std::ranges::find_if(
      all, [&](const SpareDevice& each) { return each.kind == kind && !each.was_given_up; });
  for (SpareDevice& each : all) {
    if (each.kind == kind) each.was_given_up = false;
  }
  if (found == all.end()) return std::nullopt;
  SpareDevice spare = std::move(*found);
  all.erase(found);
  return spare;
}

}  // namespace offstage::gpu::detail
