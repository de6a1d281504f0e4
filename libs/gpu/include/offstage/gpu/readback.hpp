#pragma once

// Reading never stalls a frame, and needs none. Each read sees all that was submitted before it.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "offstage/gpu/resources.hpp"

namespace offstage::gpu {

struct Image {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  WGPUTextureFormat format = WGPUTextureFormat_RGBA8Unorm;
  /// From the top row down, with no padding.
  std::vector<std::byte> texels{};

  bool operator==(const Image&) const = default;

  /// Four values a pixel, as they are stored: no transfer function is undone. Both fail for any
  /// format but 8-bit RGBA or BGRA, `rgba16float` and `rgba32float`.
  Result<std::vector<float>> rgba32f() const;
  Result<std::vector<std::uint8_t>> rgba8() const;
};

/// The buffer needs the usage `CopySrc`. Both numbers are multiples of 4; a size of 0 reaches to
/// the end.
Job<std::vector<std::byte>> read_buffer(const Device& device, const Buffer& buffer,
                                        std::uint64_t offset = 0, std::uint64_t size = 0);

/// The texture needs the usage `CopySrc`, and one sample.
Job<Image> read_texture(const Device& device, const Texture& texture, const Region& region = {});

}  // namespace offstage::gpu
