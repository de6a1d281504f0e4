#pragma once

#include <string>
#include <string_view>

namespace offstage::gpu::detail {

/// Whether it is UTF-8 with no NUL. wgpu takes that on trust, and Emscripten stops at a NUL.
bool is_text(std::string_view bytes);

/// The label as it is, or with a question mark for each byte that might be at fault.
std::string clean_label(std::string label);

}  // namespace offstage::gpu::detail
