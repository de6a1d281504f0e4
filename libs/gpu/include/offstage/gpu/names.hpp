#pragma once

// The numbers of WebGPU's enums differ between targets, so store and send their names.

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "offstage/gpu/detail/target.hpp"
#include "offstage/result.hpp"
#include "offstage/wire.hpp"

namespace offstage::gpu {
namespace detail {

template <class T, class... Others>
concept AnyOf = (std::same_as<T, Others> || ...);

}  // namespace detail

template <class Enum>
concept Named =
    detail::AnyOf<Enum, WGPUAddressMode, WGPUBlendFactor, WGPUBlendOperation, WGPUCompareFunction,
                  WGPUCullMode, WGPUFeatureName, WGPUFilterMode, WGPUFrontFace, WGPUIndexFormat,
                  WGPUMipmapFilterMode, WGPUPrimitiveTopology, WGPUStencilOperation,
                  WGPUTextureAspect, WGPUTextureDimension, WGPUTextureFormat,
                  WGPUTextureViewDimension, WGPUVertexFormat, WGPUVertexStepMode>;

/// As WebGPU spells it: "rgba8unorm". Empty for `Undefined`, and for what this layer does not
/// offer: compressed textures, and values that only one target has.
template <Named Enum>
std::string_view name_of(Enum value);

template <Named Enum>
std::optional<Enum> named(std::string_view name);

/// 0 if its texels cannot be copied.
std::uint32_t texel_bytes(WGPUTextureFormat format);

}  // namespace offstage::gpu

template <offstage::gpu::Named Enum>
struct offstage::Wire<Enum> {
  static std::string to_wire(Enum value) { return std::string(gpu::name_of(value)); }
  static Result<Enum> from_wire(const std::string& name) {
    if (const auto value = gpu::named<Enum>(name)) return *value;
    return failure(name.empty() ? "it is undefined, or not supported" : "unknown name " + name);
  }
};
