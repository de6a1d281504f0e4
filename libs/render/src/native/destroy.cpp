#include "offstage/render/detail/platform.hpp"

namespace offstage::render::detail {

// wgpu counts references, so the last release frees these.
void destroy(const gpu::Buffer& /*buffer*/) {}
void destroy(const gpu::Texture& /*texture*/) {}

}  // namespace offstage::render::detail
