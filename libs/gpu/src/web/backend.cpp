// The other half is js/gpu.js.

#include "backend.hpp"

#include <emscripten.h>

#include <string_view>

#include "describe.hpp"
#include "jobs.hpp"
#include "layout.hpp"

extern "C" void offstage_gpu_pop_scope(WGPUDevice device, void* promised);
extern "C" void offstage_gpu_draw(void* encoder, bool is_bundle, bool is_indexed, int count,
                                  int instances, int first, int base_vertex, double first_instance);
extern "C" WGPUSampler offstage_gpu_sampler(WGPUDevice device, const char* address_u,
                                            const char* address_v, const char* address_w,
                                            const char* magnify, const char* minify,
                                            const char* mipmap, const char* compare, float lod_min,
                                            float lod_max, int anisotropy);

namespace offstage::gpu::detail {
namespace {

/// Gives the data for a callback, which must pass it to `keep` once.
template <class T>
void* promise(const Inbox& inbox, Job<T>& job) {
  return new Promise<T>(inbox, job);
}

template <class T>
void keep(void* promised, Result<T> result) {
  const std::unique_ptr<Promise<T>> owned(static_cast<Promise<T>*>(promised));
  owned->settle(std::move(result));
}

AdapterInfo describe(WGPUAdapter adapter) {
  WGPUAdapterInfo info{.adapterType = WGPUAdapterType_Unknown};
  wgpuAdapterGetInfo(adapter, &info);
  const bool is_swiftshader = std::string_view(info.architecture) == "swiftshader";
  AdapterInfo described{*info.description != 0 ? info.description : info.architecture, "WebGPU",
                        is_swiftshader ? WGPUAdapterType_CPU : info.adapterType};
  wgpuAdapterInfoFreeMembers(info);
  return described;
}

Job<void> pop_one(const Inbox& inbox, WGPUDevice device) {
  Job<void> job;
  offstage_gpu_pop_scope(device, promise(inbox, job));
  return job;
}

void keep_built(void* promised, Built built, const char* message) {
  if (!built.render && !built.compute) return keep<Built>(promised, failure(message));
  keep<Built>(promised, std::move(built));
}

// Emscripten's own functions turn a first instance of 2^31 or more into a negative number.
void draw_on(void* encoder, bool is_bundle, const Draw& draw) {
  offstage_gpu_draw(encoder, is_bundle, static_cast<bool>(draw.indices.buffer),
                    static_cast<int>(draw.count), static_cast<int>(draw.instances),
                    static_cast<int>(draw.first), draw.base_vertex, draw.first_instance);
}

}  // namespace

void draw_directly(WGPURenderPassEncoder pass, const Draw& draw) { draw_on(pass, false, draw); }
void draw_directly(WGPURenderBundleEncoder bundle, const Draw& draw) {
  draw_on(bundle, true, draw);
}

/// With no message if the scope saw no error.
extern "C" EMSCRIPTEN_KEEPALIVE void offstage_gpu_popped(void* promised, const char* message) {
  keep<void>(promised, message != nullptr ? failure(message) : Result<void>());
}

Job<FoundAdapter> find_adapter(const Inbox& inbox, const DeviceOptions& /*options*/) {
  Job<FoundAdapter> job;
  WGPURequestAdapterOptions options{.powerPreference = WGPUPowerPreference_HighPerformance};
  const auto answer = [](WGPURequestAdapterStatus, WGPUAdapter adapter, const char* message,
                         void* promised) {
    if (adapter == nullptr) {
      return keep<FoundAdapter>(
          promised, failure(ErrorCode::unavailable,
                            std::string("there is no WebGPU adapter: ") + message, no_adapter));
    }
    keep<FoundAdapter>(promised, FoundAdapter{Instance(wgpuCreateInstance(nullptr)),
                                              Adapter(adapter), describe(adapter)});
  };
  wgpuInstanceRequestAdapter(Instance(wgpuCreateInstance(nullptr)), &options, answer,
                             promise(inbox, job));
  return job;
}

Job<OpenedDevice> open_device(const Inbox& inbox, WGPUAdapter adapter, const DeviceOptions& options,
                              Reports& reports) {
  const auto on_loss = [](WGPUDeviceLostReason, const char* message, void* id) {
    if (const auto to = Reports::find(id)) to->lose(message);
  };
  WGPUSupportedLimits offered{};
  wgpuAdapterGetLimits(adapter, &offered);
  WGPURequiredLimits limits{.limits = limits_to_ask(offered.limits)};
  // WebGPU has dropped this one, and refuses to be asked for it.
  limits.limits.maxInterStageShaderComponents = WGPU_LIMIT_U32_UNDEFINED;
  const WGPUDeviceDescriptor descriptor{
      .requiredFeatureCount = options.features.size(),
      .requiredFeatures = options.features.data(),
      .requiredLimits = options.default_limits ? nullptr : &limits,
      .deviceLostCallback = on_loss,
      .deviceLostUserdata = reports.userdata()};
  Job<OpenedDevice> job;
  const auto answer = [](WGPURequestDeviceStatus, WGPUDevice device, const char* message,
                         void* promised) {
    if (device != nullptr) return keep<OpenedDevice>(promised, OpenedDevice{RawDevice(device)});
    keep<OpenedDevice>(
        promised, failure(ErrorCode::unavailable, std::string("there is no device: ") + message));
  };
  wgpuAdapterRequestDevice(adapter, &descriptor, answer, promise(inbox, job));
  return job;
}

struct Backend::Own {};

const bool Backend::is_strict = false;

Backend::Backend(const Inbox& inbox, RawDevice device, std::shared_ptr<Reports> reports,
                 int /*builders*/)
    : inbox_(inbox), device_(std::move(device)), reports_(std::move(reports)) {
  const auto on_error = [](WGPUErrorType, const char* message, void* id) {
    if (const auto to = Reports::find(id)) to->error(message);
  };
  wgpuDeviceSetUncapturedErrorCallback(device_, on_error, reports_->userdata());
}

// Otherwise its memory would wait for the garbage collector.
Backend::~Backend() { give_up(); }

WGPULimits Backend::limits() const {
  WGPUSupportedLimits supported{};
  wgpuDeviceGetLimits(device_, &supported);
  return supported.limits;
}

double Backend::timestamp_period() const { return 1; }

Job<Built> Backend::build(const PipelineKey& key) {
  // The pipeline's own error would say only that its module or its layout is invalid.
  push_scope();
  const ProgramState& program = key.program.detail_state();
  const ShaderModule module = make_module(device_, program.label(), program.code());
  const PipelineLayout layout = make_layout(device_, program);
  Job<void> compiled = pop_scope();

  Job<Built> built;
  describe(
      key, module, layout,
      [&](const WGPURenderPipelineDescriptor& descriptor) {
        const auto answer = [](WGPUCreatePipelineAsyncStatus, WGPURenderPipeline pipeline,
                               const char* message, void* promised) {
          keep_built(promised, {.render = RenderPipeline(pipeline)}, message);
        };
        wgpuDeviceCreateRenderPipelineAsync(device_, &descriptor, answer, promise(inbox_, built));
      },
      [&](const WGPUComputePipelineDescriptor& descriptor) {
        const auto answer = [](WGPUCreatePipelineAsyncStatus, WGPUComputePipeline pipeline,
                               const char* message, void* promised) {
          keep_built(promised, {.compute = ComputePipeline(pipeline)}, message);
        };
        wgpuDeviceCreateComputePipelineAsync(device_, &descriptor, answer, promise(inbox_, built));
      });
  return unless_failed(inbox_, std::move(compiled), std::move(built));
}

// A browser reports a loss by itself.
void Backend::notice_loss() {}

void Backend::push_scope() {
  wgpuDevicePushErrorScope(device_, WGPUErrorFilter_Validation);
  wgpuDevicePushErrorScope(device_, WGPUErrorFilter_OutOfMemory);
}

Job<void> Backend::pop_scope() {
  Job<void> memory = pop_one(inbox_, device_);
  return unless_failed(inbox_, std::move(memory), pop_one(inbox_, device_));
}

Job<void> Backend::idle() {
  Job<void> job;
  const auto answer = [](WGPUQueueWorkDoneStatus status, void* promised) {
    if (status == WGPUQueueWorkDoneStatus_Success) return keep<void>(promised, {});
    keep<void>(promised, failure(ErrorCode::unavailable, "the device was lost"));
  };
  wgpuQueueOnSubmittedWorkDone(Queue(wgpuDeviceGetQueue(device_)), answer, promise(inbox_, job));
  return job;
}

void Backend::map(const Buffer& staging, std::size_t size, AfterRead afterwards, Mapped then) {
  struct Mapping {
    Buffer staging;
    std::size_t size;
    AfterRead afterwards;
    Mapped then;
  };
  const auto answer = [](WGPUBufferMapAsyncStatus status, void* data) {
    const std::unique_ptr<Mapping> mapping(static_cast<Mapping*>(data));
    const void* const bytes =
        status == WGPUBufferMapAsyncStatus_Success
            ? wgpuBufferGetConstMappedRange(mapping->staging, 0, mapping->size)
            : nullptr;
    // A mistake goes to the scope around this, so all that is left is a loss.
    if (bytes == nullptr)
      return mapping->then(failure(ErrorCode::unavailable, "the device was lost"));
    mapping->then(std::span(static_cast<const std::byte*>(bytes), mapping->size));
    if (mapping->afterwards == AfterRead::discard) wgpuBufferDestroy(mapping->staging);
  };
  wgpuBufferMapAsync(staging, WGPUMapMode_Read, 0, size, answer,
                     new Mapping{staging, size, afterwards, std::move(then)});
}

// Emscripten's own function drops the anisotropy.
Sampler Backend::sampler(const WGPUSamplerDescriptor& descriptor) {
  const auto name = [](auto value) { return name_of(value).data(); };  // Each is a literal.
  return Sampler(offstage_gpu_sampler(
      device_, name(descriptor.addressModeU), name(descriptor.addressModeV),
      name(descriptor.addressModeW), name(descriptor.magFilter), name(descriptor.minFilter),
      name(descriptor.mipmapFilter), name(descriptor.compare), descriptor.lodMinClamp,
      descriptor.lodMaxClamp, descriptor.maxAnisotropy));
}

void Backend::give_up() { wgpuDeviceDestroy(device_); }

}  // namespace offstage::gpu::detail

bool offstage::gpu::survives(const std::function<void()>& calls) {
  calls();
  return true;
}
