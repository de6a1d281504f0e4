#include "raw_loop.hpp"

#include <wgpu.h>

#include "offstage/gpu/loop.hpp"
#include "offstage/gpu/readback.hpp"
#include "parts.hpp"

namespace bench {
namespace {

constexpr WGPUTextureFormat color_format = WGPUTextureFormat_RGBA8Unorm;
constexpr WGPUTextureFormat depth_format = WGPUTextureFormat_Depth24Plus;

WGPUStringView text(std::string_view string) { return {string.data(), string.size()}; }

gpu::Buffer filled(const gpu::Device& device, std::uint64_t usage, const auto& items) {
  const auto bytes = std::as_bytes(std::span(items));
  gpu::Buffer buffer = gpu::make_buffer(device, {"raw", bytes.size(), usage});
  gpu::write_buffer(device, buffer, bytes);
  return buffer;
}

gpu::Texture target(const gpu::Device& device, WGPUTextureFormat format, std::uint64_t usage) {
  return gpu::make_texture(device, {"raw", format, canvas.width, canvas.height, 1,
                                    usage | WGPUTextureUsage_RenderAttachment});
}

}  // namespace

// A pass and a bundle take the same calls, under other names.
#define DRAW_MESHES(Encoder, encoder)                                                              \
  wgpu##Encoder##SetBindGroup(encoder, 0, groups_[0], 0, nullptr);                                 \
  wgpu##Encoder##SetVertexBuffer(encoder, 0, corners_, 0, WGPU_WHOLE_SIZE);                        \
  wgpu##Encoder##SetIndexBuffer(encoder, faces_, WGPUIndexFormat_Uint32, 0, WGPU_WHOLE_SIZE);      \
  for (std::uint32_t mesh = 0; mesh < transforms_.size(); ++mesh) {                                \
    if (const auto material = material_of(mesh); mesh == 0 || material != material_of(mesh - 1)) { \
      wgpu##Encoder##SetPipeline(encoder, pipelines_[material]);                                   \
      if (groups_.size() > 1)                                                                      \
        wgpu##Encoder##SetBindGroup(encoder, 0, groups_[material], 0, nullptr);                    \
    }                                                                                              \
    wgpu##Encoder##DrawIndexed(encoder, indices.size(), 1, 0, static_cast<int>(6 * mesh), mesh);   \
  }

RawLoop::RawLoop(std::uint32_t meshes, Style style)
    : style_(style),
      device_(or_throw(gpu::wait(inbox_, gpu::Device::request(inbox_, {.log = {}})))),
      transforms_(transforms_of(meshes)),
      transform_buffer_(filled(device_, WGPUBufferUsage_Storage, transforms_)),
      faces_(filled(device_, WGPUBufferUsage_Index, indices)),
      color_(target(device_, color_format, WGPUTextureUsage_CopySrc)),
      color_view_(gpu::make_view(device_, color_)),
      depth_view_(gpu::make_view(device_, target(device_, depth_format, 0))) {
  std::vector<Corners> corners;
  corners.reserve(meshes);
  for (std::uint32_t mesh = 0; mesh < meshes; ++mesh) corners.push_back(corners_of(mesh));
  corners_ = filled(device_, WGPUBufferUsage_Vertex, corners);
  make_materials();
  record_bundle();
}

void RawLoop::add_group(WGPUBindGroupLayout layout) {
  const WGPUBindGroupEntry entry{.buffer = transform_buffer_, .size = WGPU_WHOLE_SIZE};
  const WGPUBindGroupDescriptor group{.layout = layout, .entryCount = 1, .entries = &entry};
  groups_.emplace_back(wgpuDeviceCreateBindGroup(device_.raw(), &group));
}

void RawLoop::make_materials() {
  const WGPUBindGroupLayoutEntry slot{.visibility = WGPUShaderStage_Vertex,
                                      .buffer = {.type = WGPUBufferBindingType_ReadOnlyStorage}};
  const WGPUBindGroupLayoutDescriptor slots{.entryCount = 1, .entries = &slot};
  const OFFSTAGE_DETAIL_REF(BindGroupLayout)
      owned(wgpuDeviceCreateBindGroupLayout(device_.raw(), &slots));
  WGPUBindGroupLayout group_layout = owned;
  const bool is_shared = style_ != Style::automatic_layouts;
  if (is_shared) add_group(group_layout);
  const WGPUPipelineLayoutDescriptor groups{.bindGroupLayoutCount = 1,
                                            .bindGroupLayouts = &group_layout};
  const OFFSTAGE_DETAIL_REF(PipelineLayout)
      layout(wgpuDeviceCreatePipelineLayout(device_.raw(), &groups));

  const WGPUVertexAttribute corner{.format = WGPUVertexFormat_Float32x4};
  const WGPUVertexBufferLayout vertices{WGPUVertexStepMode_Vertex, sizeof(Vec4), 1, &corner};
  const WGPUColorTargetState color{.format = color_format, .writeMask = WGPUColorWriteMask_All};
  const WGPUDepthStencilState depth{.format = depth_format,
                                    .depthWriteEnabled = WGPUOptionalBool_True,
                                    .depthCompare = WGPUCompareFunction_Less};
  for (std::uint32_t material = 0; material < materials; ++material) {
    const std::string code = material_code(material);
    const WGPUShaderSourceWGSL source{{.sType = WGPUSType_ShaderSourceWGSL}, text(code)};
    const WGPUShaderModuleDescriptor shader{.nextInChain = &source.chain};
    const OFFSTAGE_DETAIL_REF(ShaderModule)
        module(wgpuDeviceCreateShaderModule(device_.raw(), &shader));
    const WGPUFragmentState fragment{
        .module = module, .entryPoint = text("fragment"), .targetCount = 1, .targets = &color};
    const WGPURenderPipelineDescriptor pipeline{
        .layout = is_shared ? WGPUPipelineLayout{layout} : nullptr,
        .vertex = {.module = module,
                   .entryPoint = text("vertex"),
                   .bufferCount = 1,
                   .buffers = &vertices},
        .primitive = {.topology = WGPUPrimitiveTopology_TriangleList},
        .depthStencil = &depth,
        .multisample = {.count = 1, .mask = ~0U},
        .fragment = &fragment};
    pipelines_.emplace_back(wgpuDeviceCreateRenderPipeline(device_.raw(), &pipeline));
    if (is_shared) continue;
    add_group(OFFSTAGE_DETAIL_REF(BindGroupLayout)(
        wgpuRenderPipelineGetBindGroupLayout(pipelines_.back(), 0)));
  }
}

void RawLoop::record_bundle() {
  const WGPURenderBundleEncoderDescriptor shape{.colorFormatCount = 1,
                                                .colorFormats = &color_format,
                                                .depthStencilFormat = depth_format,
                                                .sampleCount = 1};
  const OFFSTAGE_DETAIL_REF(RenderBundleEncoder)
      encoder(wgpuDeviceCreateRenderBundleEncoder(device_.raw(), &shape));
  DRAW_MESHES(RenderBundleEncoder, encoder)
  bundle_ = gpu::RenderBundle(wgpuRenderBundleEncoderFinish(encoder, nullptr));
}

WGPUCommandBuffer RawLoop::encode() const {
  const gpu::CommandEncoder encoder(wgpuDeviceCreateCommandEncoder(device_.raw(), nullptr));
  const WGPURenderPassColorAttachment color{.view = color_view_.handle,
                                            .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                            .loadOp = WGPULoadOp_Clear,
                                            .storeOp = WGPUStoreOp_Store,
                                            .clearValue = {0, 0, 0, 1}};
  const WGPURenderPassDepthStencilAttachment depth{.view = depth_view_.handle,
                                                   .depthLoadOp = WGPULoadOp_Clear,
                                                   .depthStoreOp = WGPUStoreOp_Store,
                                                   .depthClearValue = 1};
  const WGPURenderPassDescriptor attachments{
      .colorAttachmentCount = 1, .colorAttachments = &color, .depthStencilAttachment = &depth};
  WGPURenderPassEncoder pass = wgpuCommandEncoderBeginRenderPass(encoder, &attachments);
  if (style_ != Style::direct) {
    WGPURenderBundle bundle = bundle_;
    wgpuRenderPassEncoderExecuteBundles(pass, 1, &bundle);
  } else {
    DRAW_MESHES(RenderPassEncoder, pass)
  }
  wgpuRenderPassEncoderEnd(pass);
  wgpuRenderPassEncoderRelease(pass);
  return wgpuCommandEncoderFinish(encoder, nullptr);
}

void RawLoop::run(int frames) {
  const OFFSTAGE_DETAIL_REF(Queue) queue(wgpuDeviceGetQueue(device_.raw()));
  std::array<WGPUSubmissionIndex, 2> in_flight{};
  for (int frame = 0; frame < frames; ++frame) {
    if (frame >= 2) wgpuDevicePoll(device_.raw(), true, &in_flight[frame % 2]);
    wgpuQueueWriteBuffer(queue, transform_buffer_, 0, transforms_.data(),
                         transforms_.size() * sizeof(Matrix));
    WGPUCommandBuffer commands = encode();
    in_flight[frame % 2] = wgpuQueueSubmitForIndex(queue, 1, &commands);
    wgpuCommandBufferRelease(commands);
  }
  wgpuDevicePoll(device_.raw(), true, nullptr);
}

std::vector<std::uint8_t> RawLoop::picture() const {
  return or_throw(or_throw(gpu::wait(inbox_, gpu::read_texture(device_, color_))).rgba8());
}

}  // namespace bench
