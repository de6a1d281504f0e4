#include <cmath>

#include "attachments.hpp"
#include "bindings.hpp"
#include "offstage/coroutine.hpp"
#include "pass.hpp"

namespace offstage::gpu {
namespace detail {
namespace {

constexpr std::size_t max_colors = std::tuple_size_v<decltype(PassShape::colors)>;

template <class Writes>
Writes writes_of(Timestamps timestamps) {
  return {timestamps.queries, timestamps.first, timestamps.first + 1};
}

WGPULoadOp load_op(bool clear) { return clear ? WGPULoadOp_Clear : WGPULoadOp_Load; }
WGPUStoreOp store_op(bool store) { return store ? WGPUStoreOp_Store : WGPUStoreOp_Discard; }

const char* fault_in(const Target& target) {
  if (target.colors.size() > max_colors) return "a pass has more than 8 colour attachments";
  if (target.colors.empty() && !target.depth.view.handle) return "a pass has no attachment";
  double sum = target.depth.clear.value_or(0);
  for (const ColorAttachment& color : target.colors) {
    if (!color.view.handle) return "a colour attachment has no view";
    if (color.clear) sum += color.clear->r + color.clear->g + color.clear->b + color.clear->a;
  }
  return std::isfinite(sum) ? nullptr : "a pass clears to a value that is not finite";
}

WGPURenderPassDepthStencilAttachment describe(const DepthAttachment& depth) {
  WGPURenderPassDepthStencilAttachment attachment{.view = depth.view.handle};
  if (has_depth(depth.view.format)) {
    attachment.depthLoadOp = load_op(depth.clear.has_value());
    attachment.depthStoreOp = store_op(depth.store);
    attachment.depthClearValue = depth.clear.value_or(0);
  }
  if (has_stencil(depth.view.format)) {
    attachment.stencilLoadOp = load_op(depth.clear.has_value());
    attachment.stencilStoreOp = store_op(depth.store);
    attachment.stencilClearValue = depth.stencil_clear;
  }
  return attachment;
}

WGPURenderPassEncoder begin(WGPUCommandEncoder encoder, const Target& target,
                            Timestamps timestamps) {
  std::array<WGPURenderPassColorAttachment, max_colors> colors{};
  std::ranges::transform(target.colors, colors.begin(), [](const ColorAttachment& color) {
    return WGPURenderPassColorAttachment{.view = color.view.handle,
                                         .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                         .resolveTarget = color.resolve.handle,
                                         .loadOp = load_op(color.clear.has_value()),
                                         .storeOp = store_op(color.store),
                                         .clearValue = color.clear.value_or(WGPUColor{})};
  });
  const auto depth = describe(target.depth);
  const auto writes = writes_of<WGPURenderPassTimestampWrites>(timestamps);
  const WGPURenderPassDescriptor descriptor{
      .colorAttachmentCount = target.colors.size(),
      .colorAttachments = colors.data(),
      .depthStencilAttachment = depth.view != nullptr ? &depth : nullptr,
      .timestampWrites = timestamps.queries != nullptr ? &writes : nullptr};
  return wgpuCommandEncoderBeginRenderPass(encoder, &descriptor);
}

/// wgpu-native never frees a valid command buffer that is not submitted, nor anything that it uses.
/// So this makes it invalid, by the mistake that wgpu looks for last, and gives the first mistake.
std::string spoil(DeviceState& device, WGPUCommandEncoder encoder) {
  device.note_unsubmitted_commands();
  const ErrorSink sink(*device.reports);
  wgpuCommandEncoderPushDebugGroup(encoder, text(std::string()));
  const CommandBuffer invalid(wgpuCommandEncoderFinish(encoder, nullptr));
  return sink.first().value_or("");
}

/// `attempt` encodes a frame, and submits it unless it adds to its argument.
Job<void> capture(const Inbox& /*inbox*/, std::weak_ptr<DeviceState> weak,
                  std::function<void(const Device&, std::vector<Pipeline>&)> attempt) {
  for (std::vector<Pipeline> missed;; missed.clear()) {
    Job<void> checked;
    if (auto state = weak.lock()) {
      const Device device(std::move(state));
      checked = device.check([&] { attempt(device, missed); });
    } else {
      co_return co_await failure(ErrorCode::unavailable, "the device was destroyed");
    }
    co_await co_await checked;
    if (missed.empty()) co_return;
    for (const Pipeline& pipeline : missed) co_await co_await pipeline.built();
  }
}

}  // namespace

bool encode(Commands& commands, PipelineEntry& pipeline, const Dispatch& dispatch,
            Timestamps timestamps) {
  const DeviceState& device = commands.device().detail_state();
  const Slice& indirect = dispatch.indirect;
  if (!pipeline.built.compute || (indirect.buffer && !is_inside(indirect))) {
    return device.refuse<bool>("a dispatch of \"" + dispatch.program.detail_state().label() +
                               "\" is given a render program, or a slice outside its buffer");
  }
  const std::uint32_t most = device.limits.maxComputeWorkgroupsPerDimension;
  if (!indirect.buffer && std::ranges::max(dispatch.workgroups) > most) {
    return device.refuse<bool>("a dispatch of \"" + dispatch.program.detail_state().label() +
                               "\" has more than " + std::to_string(most) +
                               " workgroups on a side");
  }

  const auto writes = writes_of<WGPUComputePassTimestampWrites>(timestamps);
  const WGPUComputePassDescriptor descriptor{.timestampWrites =
                                                 timestamps.queries != nullptr ? &writes : nullptr};
  const OFFSTAGE_DETAIL_REF(ComputePassEncoder)
      pass(wgpuCommandEncoderBeginComputePass(commands.raw(), &descriptor));
  wgpuComputePassEncoderSetPipeline(pass, pipeline.built.compute);
  const auto set = [&](auto&&... group) { wgpuComputePassEncoderSetBindGroup(pass, group...); };
  const bool is_bound =
      set_groups(device, pipeline, dispatch.bindings, dispatch.dynamic_offsets, set);
  if (is_bound && indirect.buffer) {
    wgpuComputePassEncoderDispatchWorkgroupsIndirect(pass, indirect.buffer, indirect.offset);
  } else if (is_bound) {
    const auto [x, y, z] = dispatch.workgroups;
    wgpuComputePassEncoderDispatchWorkgroups(pass, x, y, z);
  }
  wgpuComputePassEncoderEnd(pass);
  return is_bound;
}

CommandBuffer finish(const DeviceState& device, WGPUCommandEncoder encoder) {
  std::string error;
  {
    const ErrorSink sink(*device.reports);
    CommandBuffer commands(wgpuCommandEncoderFinish(encoder, nullptr));
    if (!sink.first()) return commands;
    error = *sink.first();
  }
  return device.refuse<CommandBuffer>(std::move(error));
}

}  // namespace detail

PassShape Target::shape() const {
  PassShape shape{.depth = depth.view.format,
                  .samples = colors.empty() ? depth.view.samples : colors[0].view.samples};
  for (std::size_t i = 0; i < std::min(colors.size(), detail::max_colors); ++i) {
    shape.colors[i] = colors[i].view.format;
  }
  return shape;
}

WGPUCommandEncoder Commands::raw() {
  if (!encoder_) encoder_ = CommandEncoder(wgpuDeviceCreateCommandEncoder(device_.raw(), nullptr));
  return encoder_;
}

void Commands::encode_pass(const Target& target, const std::function<void(Pass&)>& draw,
                           Timestamps timestamps) {
  if (const char* const fault = detail::fault_in(target))
    return device_.detail_state().refuse(fault);
  const auto end = [](WGPURenderPassEncoder pass) {
    wgpuRenderPassEncoderEnd(pass);
    detail::release_raw<wgpuRenderPassEncoderRelease>(pass);
  };
  const std::unique_ptr<WGPURenderPassEncoderImpl, decltype(end)> encoder(
      detail::begin(raw(), target, timestamps));
  detail::PassState state{device_, encoder.get(), target.shape(), missed_};
  Pass pass(state);
  if (detail::Backend::is_strict) pass.set_blend_constant({});  // wgpu has no default.
  draw(pass);
}

bool Commands::dispatch(const Dispatch& dispatch, Timestamps timestamps) {
  auto* const pipeline = device_.detail_state().cache.admit(dispatch.program, {}, missed_);
  return pipeline != nullptr && detail::encode(*this, *pipeline, dispatch, timestamps);
}

void Commands::submit() {
  detail::DeviceState& device = device_.detail_state();
  // wgpu aborts if it is given invalid commands, or any after a loss. It frees those only if they
  // are not finished.
  const detail::CommandBuffer commands =
      device.reports->is_lost() ? detail::CommandBuffer() : detail::finish(device, raw());
  encoder_ = {};
  if (device.reports->is_lost()) return;
  // Even with none, or the writes of frames that keep failing would pile up.
  WGPUCommandBuffer buffer = commands;
  if (buffer == nullptr) device.note_unsubmitted_commands();
  if (!survives([&] { wgpuQueueSubmit(device.queue, buffer != nullptr ? 1 : 0, &buffer); })) {
    device.reports->lose("the driver failed during a submit");
  }
}

void Commands::rehearse() {
  detail::DeviceState& device = device_.detail_state();
  if (!detail::Backend::is_strict) {
    detail::finish(device, raw());
  } else if (!device.reports->is_lost()) {
    if (device.spoiled.empty()) device.spoiled = detail::spoil(device, Commands(device_).raw());
    std::string mistake = detail::spoil(device, raw());
    if (mistake != device.spoiled) device.refuse(std::move(mistake));
  }
  encoder_ = {};
}

Job<void> submit_when_ready(const Device& device, std::function<void(Commands&)> encode) {
  auto attempt = [encode = std::move(encode)](const Device& on, std::vector<Pipeline>& missed) {
    Commands commands(on);
    commands.missed_ = &missed;
    encode(commands);
    if (missed.empty()) commands.submit();
  };
  return detail::capture(device.inbox(), device.detail_state().weak_from_this(),
                         std::move(attempt));
}

}  // namespace offstage::gpu
