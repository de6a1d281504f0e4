#pragma once

#include <memory>

#include "offstage/gpu/commands.hpp"
#include "offstage/render/detail/platform.hpp"

namespace offstage::render::detail {

/// What graphs call the canvas: the surface, a texture that keeps the picture, or both.
class Canvas {
 public:
  /// The surface may be null.
  Canvas(std::shared_ptr<Surface> surface, bool keep_picture)
      : surface_(std::move(surface)), always_keeps_(keep_picture || !surface_) {}

  /// Fails as CANVAS_SIZE.
  static Result<void> check_size(Size size);
  /// Fails as SURFACE, and then changes nothing.
  Result<void> configure(const gpu::Device& device, Size size);
  /// Says whether the frames of a graph that has just been built must be kept in any case.
  void keep_next_frames(const gpu::Device& device, bool needed);

  bool has_surface() const { return surface_ != nullptr; }
  Size size() const { return size_; }
  WGPUTextureFormat format() const { return format_; }
  /// Null if frames are not kept, or if none has come since the texture that keeps them was made.
  Owned<gpu::Texture> last_frame() const { return has_frame_ ? picture_ : nullptr; }
  /// A new texture that is like the canvas.
  Owned<gpu::Texture> blank(const gpu::Device& device, Size size) const;
  /// A texture of that size for a rehearsal, which leaves it as it is.
  Owned<gpu::Texture> stand_in(const gpu::Device& device, Size size) const;

  /// Where to draw the next frame. It has no handle if the surface gives none.
  gpu::View begin(const gpu::Device& device);
  /// After the frame's passes.
  void copy_to_picture(gpu::Commands& commands) const;
  void end(bool present);

 private:
  std::shared_ptr<Surface> surface_;
  bool always_keeps_;
  bool has_frame_ = false;
  Size size_;
  WGPUTextureFormat format_ = WGPUTextureFormat_RGBA8Unorm;
  Owned<gpu::Texture> picture_;
  gpu::View picture_view_;
  gpu::Texture acquired_;
};

}  // namespace offstage::render::detail
