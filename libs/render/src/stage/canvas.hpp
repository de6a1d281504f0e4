#pragma once

#include <memory>

#include "offstage/gpu/commands.hpp"
#include "platform.hpp"

namespace offstage::render::detail {

/// What graphs call the canvas: the surface, a texture that keeps the picture, or both.
class Canvas {
 public:
  /// The surface may be null.
  Canvas(std::shared_ptr<Surface> surface, bool keep_picture)
      : surface_(std::move(surface)), keeps_picture_(keep_picture || !surface_) {}

  /// Fails as CANVAS_SIZE.
  static Result<void> check_size(Size size);
  /// Fails as SURFACE, and then changes nothing.
  Result<void> configure(const gpu::Device& device, Size size);

  bool has_surface() const { return surface_ != nullptr; }
  Size size() const { return size_; }
  WGPUTextureFormat format() const { return format_; }
  /// The last frame, if that is kept.
  const gpu::Texture& picture() const { return picture_; }
  /// A texture that can stand in for a canvas of that size.
  gpu::Texture stand_in(const gpu::Device& device, Size size) const;

  /// Where to draw the next frame. It has no handle if the surface gives none.
  gpu::View begin(const gpu::Device& device);
  /// After the frame's passes.
  void copy_to_surface(gpu::Commands& commands) const;
  void end(bool present);

 private:
  std::uint64_t surface_usage() const;

  std::shared_ptr<Surface> surface_;
  bool keeps_picture_;
  Size size_;
  WGPUTextureFormat format_ = WGPUTextureFormat_RGBA8Unorm;
  gpu::Texture picture_;
  gpu::View picture_view_;
  gpu::Texture acquired_;
};

}  // namespace offstage::render::detail
