#pragma once

// WGSL with additions that make wgpu 27 treat it as WebGPU says. Any text may be given.

#include <string>
#include <string_view>

namespace offstage::gpu::wgsl {

/// WebGPU allows no `@location` above 15, but wgpu hands any to the driver, which may crash. This
/// adds assertions after the end, so that the compiler refuses such a one.
std::string with_locations_checked(std::string_view code);

/// In a loop, `var x: T;` is zero on every pass, but in wgpu it keeps its value from the last. This
/// makes it `var x: T = T();`.
std::string with_loop_variables_zeroed(std::string_view code);

}  // namespace offstage::gpu::wgsl
