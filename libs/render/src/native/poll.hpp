#pragma once

#include <wgpu.h>

#include "offstage/gpu/device.hpp"

namespace offstage::render::detail {

/// Runs the callbacks of finished work. If it `waits`, it first blocks until all work has finished.
inline void poll_device(const gpu::Device& device, bool waits) {
  if (!gpu::survives([&] { wgpuDevicePoll(device.raw(), waits, nullptr); })) {
    device.lose("the driver failed during a poll");
  }
}

}  // namespace offstage::render::detail
