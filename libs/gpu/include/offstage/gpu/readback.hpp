#pragma once

// Reading never stalls a frame, and needs none. Each read sees all that was submitted before it.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "offstage/gpu/resources.hpp"

namespace offstage::gpu {

class Commands;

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

/// Bytes that are still in the buffer that they were read into. They last as long as this does,
/// unless the driver loses the device.
struct LentBytes {
  std::span<const std::byte> bytes{};
  std::shared_ptr<const void> owner{};
};

/// For results that are read again and again. It copies nothing, and uses a staging buffer again
/// once its bytes have been given back.
class Reader {
 public:
  /// `capacity` is the most bytes in one read.
  Reader(Device device, std::uint64_t capacity) : device_(std::move(device)), capacity_(capacity) {}

  /// Submits `commands`, with a copy of the buffer's first `size` bytes at their end.
  Job<LentBytes> read(Commands& commands, const Buffer& buffer, std::uint64_t size);

 private:
  struct Staging;

  Device device_;
  std::uint64_t capacity_;
  std::vector<std::shared_ptr<Staging>> stagings_;
};

}  // namespace offstage::gpu
