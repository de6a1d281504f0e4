#pragma once

#include <string>

namespace offstage::gpu::detail {

/// WebGPU allows no `@location` above 15, but wgpu hands any to the driver, which may crash. This
/// gives the WGSL with assertions after its end, so that the compiler refuses such a one.
std::string with_locations_checked(std::string code);

}  // namespace offstage::gpu::detail
