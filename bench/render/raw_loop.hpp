#pragma once

#include <cstdint>
#include <vector>

#include "offstage/gpu/resources.hpp"
#include "scene.hpp"

namespace bench {

namespace gpu = offstage::gpu;
using gpu::Ref;

/// The scene with shared arrays, drawn by hand. Our layer only sets it up and reads it back.
class RawLoop {
 public:
  enum class Style : std::uint8_t {
    /// In these two all materials share a layout, so one group is bound once.
    direct,
    bundled,
    /// Bundled, with the layouts that a graph has. Each material needs a group of its own.
    automatic_layouts,
  };

  RawLoop(std::uint32_t meshes, Style style);

  /// With two frames in flight at most, as the renderer has. It ends with the GPU idle.
  void run(int frames);
  std::vector<std::uint8_t> picture() const;

 private:
  void add_group(WGPUBindGroupLayout layout);
  void make_materials();
  void record_bundle();
  WGPUCommandBuffer encode() const;

  Style style_;
  offstage::Inbox inbox_;
  gpu::Device device_;
  std::vector<Matrix> transforms_;
  gpu::Buffer transform_buffer_;
  gpu::Buffer corners_;
  gpu::Buffer faces_;
  gpu::Texture color_;
  gpu::View color_view_;
  gpu::View depth_view_;
  std::vector<OFFSTAGE_DETAIL_REF(RenderPipeline)> pipelines_;
  std::vector<gpu::BindGroup> groups_;
  gpu::RenderBundle bundle_;
};

}  // namespace bench
