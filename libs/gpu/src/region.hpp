#pragma once

#include "offstage/gpu/resources.hpp"

namespace offstage::gpu::detail {

/// A Region that lies inside its texture.
struct CopyRegion {
  TextureCopy place;
  WGPUExtent3D size;
  WGPUTextureFormat format;
  /// With no padding.
  std::uint32_t row_bytes;

  std::uint64_t bytes() const { return std::uint64_t{row_bytes} * size.height; }
};

Result<CopyRegion> locate(const Device& device, const Texture& texture, const Region& region);

}  // namespace offstage::gpu::detail
