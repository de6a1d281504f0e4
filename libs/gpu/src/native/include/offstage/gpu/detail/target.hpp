#pragma once

// How wgpu-native spells what Emscripten's webgpu.h spells otherwise.

#include <webgpu.h>

#include <string>

#define OFFSTAGE_DETAIL_RETAIN(Type) wgpu##Type##AddRef

namespace offstage::gpu::detail {

using TextureCopy = WGPUTexelCopyTextureInfo;
using BufferCopy = WGPUTexelCopyBufferInfo;
using TexelLayout = WGPUTexelCopyBufferLayout;
using WgslSource = WGPUShaderSourceWGSL;
inline constexpr WGPUSType wgsl_source = WGPUSType_ShaderSourceWGSL;

inline WGPUStringView text(const std::string& string) { return {string.data(), string.size()}; }

inline WGPUOptionalBool optional_bool(bool value) {
  return value ? WGPUOptionalBool_True : WGPUOptionalBool_False;
}

}  // namespace offstage::gpu::detail
