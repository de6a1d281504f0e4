#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "offstage/gpu/names.hpp"

namespace offstage::gpu {
namespace detail {

struct ProgramState;

}  // namespace detail

struct VertexAttribute {
  WGPUVertexFormat format = WGPUVertexFormat_Float32x3;
  std::uint32_t offset = 0;
  std::uint32_t location = 0;
};

struct VertexLayout {
  std::uint32_t stride = 0;
  std::vector<VertexAttribute> attributes{};
  WGPUVertexStepMode step = WGPUVertexStepMode_Vertex;
};

struct Primitive {
  WGPUPrimitiveTopology topology = WGPUPrimitiveTopology_TriangleList;
  std::optional<WGPUIndexFormat> strip_index_format{};
  WGPUFrontFace front_face = WGPUFrontFace_CCW;
  WGPUCullMode cull = WGPUCullMode_None;
};

struct ColorState {
  std::optional<WGPUBlendState> blend{};
  /// Red 1, green 2, blue 4 and alpha 8.
  std::uint32_t write_mask = 15;
};

/// It applies as far as the pass has depth and stencil.
struct DepthState {
  bool write = true;
  WGPUCompareFunction compare = WGPUCompareFunction_Less;
  std::int32_t bias = 0;
  float bias_slope = 0;
  float bias_clamp = 0;
  std::optional<WGPUStencilFaceState> stencil_front{};
  std::optional<WGPUStencilFaceState> stencil_back{};
  std::uint32_t stencil_read_mask = ~0U;
  std::uint32_t stencil_write_mask = ~0U;
};

/// A render pipeline, less the shape of its pass. Its layout is WebGPU's automatic one.
struct RenderSpec {
  std::string label{};
  /// WGSL, for both stages.
  std::string code{};
  /// Values for the shader's `override` declarations.
  std::map<std::string, double> constants{};
  std::string vertex = "vertex";
  /// Empty for no fragment stage.
  std::string fragment = "fragment";
  /// By slot.
  std::vector<VertexLayout> vertex_layouts{};
  Primitive primitive{};
  /// By colour attachment. Those beyond the list get the default.
  std::vector<ColorState> colors{};
  DepthState depth{};
  std::uint32_t sample_mask = ~0U;
  bool alpha_to_coverage = false;
};

struct ComputeSpec {
  std::string label{};
  std::string code{};
  std::map<std::string, double> constants{};
  std::string entry = "main";
};

/// What a render pipeline has to know of the pass that it draws in.
struct PassShape {
  /// Up to the first that is `Undefined`.
  std::array<WGPUTextureFormat, 8> colors{};
  WGPUTextureFormat depth = WGPUTextureFormat_Undefined;
  /// 1 or 4.
  std::uint32_t samples = 1;

  bool operator==(const PassShape&) const = default;
};

/// A spec that has been checked and hashed once, so that a frame can look its pipeline up cheaply.
/// It never changes, copies share it, and it belongs to no device or thread. Programs are equal if
/// their specs are, labels aside. A bad spec gives a program whose pipelines fail, and say why.
class Program {
 public:
  static constexpr std::size_t max_code_bytes = std::size_t{1} << 20U;

  Program() = default;
  explicit Program(RenderSpec spec);
  explicit Program(ComputeSpec spec);

  bool operator==(const Program& other) const;

  const detail::ProgramState& detail_state() const;

 private:
  std::shared_ptr<const detail::ProgramState> state_;
};

}  // namespace offstage::gpu
