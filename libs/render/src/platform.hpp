#pragma once

// What each target supplies. The render thread alone uses these.

#include <cstdint>

#include "offstage/gpu/resources.hpp"
#include "offstage/render/reports.hpp"

namespace offstage::render::detail {

/// A window, or a browser's canvas.
class Surface {
 public:
  virtual ~Surface() = default;

  /// Called before each new device, to choose its adapter by. Null if any adapter will do.
  virtual WGPUSurface prepare(WGPUInstance /*instance*/) { return nullptr; }
  /// Called at the start, after a resize, for each new device, and when `acquire` has failed. It
  /// gives the format: `rgba8unorm` or `bgra8unorm`, with opaque alpha.
  virtual Result<WGPUTextureFormat> configure(const gpu::Device& device, Size size,
                                              std::uint64_t usage) = 0;
  /// The texture of the next frame, or none. Natively it waits for the display.
  virtual gpu::Texture acquire() = 0;
  virtual void present() = 0;
};

/// An sRGB picture whose alpha is not premultiplied. Destroying it closes it.
class Bitmap {
 public:
  virtual ~Bitmap() = default;

  virtual Size size() const = 0;
  /// As `copyExternalImageToTexture` does, unflipped. The copy has been checked: it fits, and the
  /// texture's format and usage allow it.
  virtual void copy_to(const gpu::Device& device, const gpu::Texture& texture,
                       const gpu::Region& region) const = 0;
};

}  // namespace offstage::render::detail
