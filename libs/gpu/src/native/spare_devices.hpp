#pragma once

// wgpu-native never frees a device that has had a command buffer which was not submitted. So such a
// device is kept when its owner has gone, and serves the next request for its kind. Any thread may
// call these.

#include <optional>

#include "backend.hpp"

namespace offstage::gpu::detail {

struct SpareDevice {
  DeviceKind kind;
  RawDevice device;
  /// What its callbacks were given.
  DeviceId id;
  /// It sits out one request, so that the device which replaces it refuses its old objects.
  bool was_given_up;
};

void keep_spare(SpareDevice spare);
std::optional<SpareDevice> take_spare(const DeviceKind& kind);

}  // namespace offstage::gpu::detail
