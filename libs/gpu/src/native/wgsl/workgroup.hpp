#pragma once

#include <string>
#include <string_view>

#include "offstage/result.hpp"

namespace offstage::gpu::wgsl {

/// Workgroup variables start at zero, but wgpu-native 27 leaves in them whatever was there. This
/// has the entry point zero those that it can reach, and then wait at a barrier.
///
/// The code must have compiled. It takes stack for each level of a type, and fails on a type with
/// far more parts than fit in a workgroup's memory.
Result<std::string> with_workgroup_zeroed(std::string_view code, std::string_view entry_point);

}  // namespace offstage::gpu::wgsl
