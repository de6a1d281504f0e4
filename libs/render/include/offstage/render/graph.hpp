#pragma once

// What a frame draws, as plain data. Formats, modes and the like go by WebGPU's names. The tables
// in docs/render-graphs.md describe each field.

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "offstage/result.hpp"

namespace offstage::render {

/// A GPU buffer that holds a whole array of rows.
struct BufferSpec {
  std::string id{};
  std::string array{};
  /// "uniform", "storage", "vertex", "index", "indirect" or "copySrc".
  std::vector<std::string> usage{};
  /// "frame" uploads all the rows before each frame. "loadout" uploads them at a switch, and after
  /// that only those that are published or synced.
  std::string sync = "frame";

  bool operator==(const BufferSpec&) const = default;
};

/// A number of texels, "canvas", or "scaled": the canvas's, times the graph's `render_scale`.
using Side = std::variant<std::int64_t, std::string>;

struct TextureSpec {
  std::string id{};
  /// Or "canvas".
  std::string format{};
  /// Width, height, and depth or layers. Those left out are the canvas's.
  std::vector<Side> size{};
  /// "render", "sampled", "storage", "copySrc" or "copyDst".
  std::vector<std::string> usage{};
  /// 0 for all that its size allows.
  std::uint32_t mip_level_count = 1;
  std::uint32_t sample_count = 1;
  std::string dimension = "2d";
  /// A transient texture may share its memory with another, and does not outlive a switch.
  bool transient = true;
  /// Fills the other levels after each upload to level 0.
  bool generate_mips = false;

  bool operator==(const TextureSpec&) const = default;
};

struct SamplerState {
  std::string address_mode_u = "clamp-to-edge";
  std::string address_mode_v = "clamp-to-edge";
  std::string address_mode_w = "clamp-to-edge";
  std::string mag_filter = "nearest";
  std::string min_filter = "nearest";
  std::string mipmap_filter = "nearest";
  float lod_min_clamp = 0;
  float lod_max_clamp = 32;
  std::optional<std::string> compare{};
  std::uint16_t anisotropy_clamp = 1;

  bool operator==(const SamplerState&) const = default;
};

struct SamplerSpec {
  std::string id{};
  SamplerState descriptor{};

  bool operator==(const SamplerSpec&) const = default;
};

/// Values for a shader's `override` declarations, by name, or by number if they have an `@id`.
using Constants = std::map<std::string, double>;

struct BufferLayout {
  /// Or "storage", or "read-only-storage".
  std::string type = "uniform";
  bool has_dynamic_offset = false;
  std::uint64_t min_binding_size = 0;

  bool operator==(const BufferLayout&) const = default;
};

struct SamplerLayout {
  /// Or "non-filtering", or "comparison".
  std::string type = "filtering";

  bool operator==(const SamplerLayout&) const = default;
};

struct TextureLayout {
  /// Or "unfilterable-float", "depth", "sint" or "uint".
  std::string sample_type = "float";
  std::string view_dimension = "2d";
  bool multisampled = false;

  bool operator==(const TextureLayout&) const = default;
};

struct StorageTextureLayout {
  std::string format{};
  /// Or "read-only", or "read-write".
  std::string access = "write-only";
  std::string view_dimension = "2d";

  bool operator==(const StorageTextureLayout&) const = default;
};

/// One binding of an explicit layout. It has one of the four kinds.
struct LayoutEntry {
  std::uint32_t group = 0;
  std::uint32_t binding = 0;
  std::optional<BufferLayout> buffer{};
  std::optional<SamplerLayout> sampler{};
  std::optional<TextureLayout> texture{};
  std::optional<StorageTextureLayout> storage_texture{};
  /// "vertex", "fragment" or "compute". With none, each of the pipeline's that WebGPU allows.
  std::vector<std::string> visibility{};

  bool operator==(const LayoutEntry&) const = default;
};

struct VertexAttribute {
  std::string format{};
  std::uint64_t offset = 0;
  std::uint32_t shader_location = 0;

  bool operator==(const VertexAttribute&) const = default;
};

struct VertexLayout {
  std::uint64_t array_stride = 0;
  std::string step_mode = "vertex";
  std::vector<VertexAttribute> attributes{};

  bool operator==(const VertexLayout&) const = default;
};

struct VertexStage {
  std::string entry = "vertex";
  /// By slot.
  std::vector<VertexLayout> buffers{};
  Constants constants{};

  bool operator==(const VertexStage&) const = default;
};

struct BlendComponent {
  std::string src_factor = "one";
  std::string dst_factor = "zero";
  std::string operation = "add";

  bool operator==(const BlendComponent&) const = default;
};

struct Blend {
  BlendComponent color{};
  BlendComponent alpha{};

  bool operator==(const Blend&) const = default;
};

struct ColorTarget {
  /// A texture format, or "canvas".
  std::string format = "canvas";
  std::optional<Blend> blend{};
  /// Red 1, green 2, blue 4 and alpha 8.
  std::uint32_t write_mask = 15;

  bool operator==(const ColorTarget&) const = default;
};

struct FragmentStage {
  std::string entry = "fragment";
  /// With none there is no fragment stage.
  std::vector<ColorTarget> targets{};
  Constants constants{};

  bool operator==(const FragmentStage&) const = default;
};

struct Primitive {
  std::string topology = "triangle-list";
  std::optional<std::string> strip_index_format{};
  std::string front_face = "ccw";
  std::string cull_mode = "none";
  bool unclipped_depth = false;

  bool operator==(const Primitive&) const = default;
};

struct DepthBias {
  std::int32_t constant = 0;
  float slope_scale = 0;
  float clamp = 0;

  bool operator==(const DepthBias&) const = default;
};

struct StencilFace {
  std::string compare = "always";
  std::string fail_op = "keep";
  std::string depth_fail_op = "keep";
  std::string pass_op = "keep";

  bool operator==(const StencilFace&) const = default;
};

struct Stencil {
  StencilFace front{};
  StencilFace back{};
  std::uint32_t read_mask = ~0U;
  std::uint32_t write_mask = ~0U;

  bool operator==(const Stencil&) const = default;
};

struct DepthStencil {
  std::string format = "depth24plus";
  bool depth_write_enabled = true;
  std::string depth_compare = "less";
  DepthBias bias{};
  Stencil stencil{};

  bool operator==(const DepthStencil&) const = default;
};

struct Multisample {
  std::uint32_t count = 1;
  std::uint64_t mask = ~std::uint64_t{0};
  bool alpha_to_coverage_enabled = false;

  bool operator==(const Multisample&) const = default;
};

struct RenderPipeline {
  std::string id{};
  /// WGSL, for both stages.
  std::string code{};
  VertexStage vertex{};
  FragmentStage fragment{};
  Primitive primitive{};
  std::optional<DepthStencil> depth_stencil{};
  Multisample multisample{};
  /// For both stages, unless one has its own value.
  Constants constants{};
  /// Empty for WebGPU's automatic one.
  std::vector<LayoutEntry> layout{};

  bool operator==(const RenderPipeline&) const = default;
};

struct ComputePipeline {
  std::string id{};
  std::string code{};
  std::string entry = "main";
  Constants constants{};
  std::vector<LayoutEntry> layout{};

  bool operator==(const ComputePipeline&) const = default;
};

/// A part of a texture, or another way to see it.
struct View {
  /// "2d", "2d-array", "cube", "cube-array", "1d" or "3d". Empty for the texture's own.
  std::string dimension{};
  std::uint32_t base_mip_level = 0;
  /// 0 takes the rest, or in an attachment one.
  std::uint32_t mip_level_count = 0;
  std::uint32_t base_array_layer = 0;
  /// 0 takes as many as the dimension calls for, or in an attachment one.
  std::uint32_t array_layer_count = 0;
  std::string aspect = "all";

  bool operator==(const View&) const = default;
};

struct Binding {
  std::uint32_t group = 0;
  std::uint32_t binding = 0;
  /// The id of a buffer, texture or sampler.
  std::string resource{};
  /// In bytes, of a buffer. A size of 0 reaches to the end.
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  std::optional<View> view{};
  /// Added to `offset`, where the layout has a dynamic offset.
  std::uint32_t dynamic_offset = 0;

  bool operator==(const Binding&) const = default;
};

struct ColorAttachment {
  /// The id of a texture, or "canvas".
  std::string resource = "canvas";
  /// Red, green, blue and alpha. Those left out are of opaque black.
  std::vector<float> clear{};
  /// Or "load".
  std::string load = "clear";
  /// Or "discard".
  std::string store = "store";
  /// Where multisamples are resolved to: a texture or "canvas".
  std::optional<std::string> resolve{};
  std::optional<View> view{};

  bool operator==(const ColorAttachment&) const = default;
};

struct DepthAttachment {
  std::string resource{};
  float clear = 1;
  std::string load = "clear";
  std::string store = "store";
  std::optional<View> view{};
  std::uint32_t stencil_clear_value = 0;

  bool operator==(const DepthAttachment&) const = default;
};

struct VertexBuffer {
  std::uint32_t slot = 0;
  std::string resource{};
  std::uint64_t offset = 0;

  bool operator==(const VertexBuffer&) const = default;
};

struct IndexBuffer {
  std::string resource{};
  std::string format = "uint32";
  std::uint64_t offset = 0;

  bool operator==(const IndexBuffer&) const = default;
};

struct Draw {
  std::uint32_t vertices = 3;
  /// In place of `vertices`, if the pass has an index buffer.
  std::uint32_t indices = 0;
  std::uint32_t instances = 1;
  std::uint32_t first_vertex = 0;
  std::uint32_t first_index = 0;
  std::int32_t base_vertex = 0;
  std::uint32_t first_instance = 0;

  bool operator==(const Draw&) const = default;
};

struct Workgroups {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;

  bool operator==(const Workgroups&) const = default;
};

/// Where a buffer holds the numbers of a draw or a dispatch.
struct Indirect {
  std::string resource{};
  std::uint64_t offset = 0;

  bool operator==(const Indirect&) const = default;
};

/// In pixels, from the top left.
struct Viewport {
  float x = 0;
  float y = 0;
  float width = 0;
  float height = 0;
  float min_depth = 0;
  float max_depth = 1;

  bool operator==(const Viewport&) const = default;
};

/// In pixels, from the top left. It is cut to its attachments.
struct Scissor {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;

  bool operator==(const Scissor&) const = default;
};

struct Tone {
  float exposure = 1;
  /// The ceiling, in multiples of diffuse white.
  float headroom = 1;
  /// Without the curve, colours are only clamped and encoded as sRGB, and `exposure` is unused.
  bool curve = true;
  /// A buffer whose first lane multiplies `exposure` in each frame.
  std::optional<std::string> gain{};

  bool operator==(const Tone&) const = default;
};

/// One draw, one dispatch, or one of the passes that are built in.
struct Pass {
  std::string id{};
  /// "render" or "compute"; "mipmap", which fills the levels of `source` from its first; "tone",
  /// which takes `source` from linear light to its one colour attachment; or "upscale", which
  /// enlarges `source` to that.
  std::string type = "render";
  std::string pipeline{};
  /// Passes run in the order of the list, but for waiting on these.
  std::vector<std::string> after{};
  std::vector<Binding> bindings{};
  std::vector<ColorAttachment> color{};
  std::optional<DepthAttachment> depth{};
  std::vector<VertexBuffer> vertex_buffers{};
  std::optional<IndexBuffer> index_buffer{};
  Draw draw{};
  Workgroups dispatch{};
  std::optional<Indirect> indirect{};
  std::optional<Viewport> viewport{};
  std::optional<Scissor> scissor{};
  std::string source{};
  Tone tone{};
  std::uint32_t stencil_reference = 0;
  /// Red, green, blue and alpha. Those left out are 0.
  std::vector<float> blend_constant{};
  /// Of an upscale pass, from 0 to 1.
  float sharpness = 0.15F;

  bool operator==(const Pass&) const = default;
};

struct Resources {
  std::vector<BufferSpec> buffers{};
  std::vector<TextureSpec> textures{};
  std::vector<SamplerSpec> samplers{};

  bool operator==(const Resources&) const = default;
};

struct Pipelines {
  std::vector<RenderPipeline> render{};
  std::vector<ComputePipeline> compute{};

  bool operator==(const Pipelines&) const = default;
};

/// Lowers the scale of frames that the GPU would take too long over. Experimental.
struct DynamicResolution {
  float budget_milliseconds = 14;
  float min_scale = 0.5F;

  bool operator==(const DynamicResolution&) const = default;
};

struct Graph {
  /// A graph past one of these is refused as GRAPH_LIMIT.
  static constexpr std::size_t max_text_bytes = std::size_t{256} << 20U;
  static constexpr std::size_t max_text_values = std::size_t{1} << 25U;
  static constexpr std::size_t max_passes = 262'144;
  static constexpr std::size_t max_resources = 262'144;
  static constexpr std::size_t max_pipelines = 65'536;

  std::string id{};
  Resources resources{};
  Pipelines pipelines{};
  std::vector<Pass> passes{};
  /// The sides of textures that are "scaled", over the canvas's: from 0.1 to 1.
  float render_scale = 1;
  std::optional<DynamicResolution> dynamic_resolution{};

  bool operator==(const Graph&) const = default;
};

// These need no GPU, and any thread may call them. An Error's `detail` is the protocol's code.

/// The text that `compile-graph` takes.
std::string to_text(const Graph& graph);
Result<Graph> parse_graph(std::string_view text);

/// The plan, in Graphviz's language: the executions in order, what they read and write, and which
/// textures share memory.
Result<std::string> to_graphviz(Graph graph);

}  // namespace offstage::render
