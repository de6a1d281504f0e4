#include "offstage/render/detail/platform.hpp"

namespace offstage::render::detail {

void destroy(const gpu::Buffer& buffer) { wgpuBufferDestroy(buffer); }
void destroy(const gpu::Texture& texture) { wgpuTextureDestroy(texture); }

}  // namespace offstage::render::detail
