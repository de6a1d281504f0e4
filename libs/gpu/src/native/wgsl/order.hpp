#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace offstage::gpu::wgsl {

/// wgpu 27 evaluates the right side of `&&` and `||` even where WGSL skips it, and in `a += f()`
/// reads `a` after the call, not before. This finds the first place, in what those entry points can
/// reach, where a call's side effect would make that show. It gives `wgsl:LINE:COLUMN`, the cause
/// and a rewrite.
///
/// The code must have compiled. It takes linear time, and stack for each call in a chain.
std::optional<std::string> find_misordered_call(std::string_view code,
                                                std::span<const std::string_view> entry_points);

}  // namespace offstage::gpu::wgsl
