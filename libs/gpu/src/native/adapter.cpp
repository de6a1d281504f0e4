#include <wgpu.h>

#include <cstdlib>
#include <cstring>

#include "backend.hpp"
#include "spare_devices.hpp"

namespace offstage::gpu::detail {
namespace {

std::string string_of(WGPUStringView view) {
  if (view.data == nullptr) return {};
  return {view.data, view.length == WGPU_STRLEN ? std::strlen(view.data) : view.length};
}

Instance make_instance() {
  const WGPUInstanceExtras extras{
      .chain = {.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras)},
      .backends = WGPUInstanceBackend_Primary};
  const WGPUInstanceDescriptor descriptor{.nextInChain = &extras.chain};
  return Instance(wgpuCreateInstance(&descriptor));
}

/// wgpu answers both kinds of request before it returns.
Adapter request_adapter(WGPUInstance instance, WGPUSurface surface = nullptr) {
  Adapter found;
  const WGPURequestAdapterOptions options{.featureLevel = WGPUFeatureLevel_Core,
                                          .powerPreference = WGPUPowerPreference_HighPerformance,
                                          .compatibleSurface = surface};
  const auto answer = [](WGPURequestAdapterStatus, WGPUAdapter adapter, WGPUStringView, void* into,
                         void*) { *static_cast<Adapter*>(into) = Adapter(adapter); };
  wgpuInstanceRequestAdapter(
      instance, &options,
      {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = answer, .userdata1 = &found});
  return found;
}

AdapterInfo describe(WGPUAdapter adapter) {
  WGPUAdapterInfo info{.adapterType = WGPUAdapterType_Unknown};
  wgpuAdapterGetInfo(adapter, &info);
  AdapterInfo described{string_of(info.device), "Vulkan", info.adapterType};
  if (info.backendType == WGPUBackendType_Metal) described.backend = "Metal";
  if (info.backendType == WGPUBackendType_D3D12) described.backend = "D3D12";
  wgpuAdapterInfoFreeMembers(info);
  return described;
}

/// All devices share it. wgpu then reports an object that is given to the wrong device, as happens
/// after a loss, where it would abort on one from another instance.
const Instance& shared_instance() {
  static const Instance* const instance = [] {
    auto* const first = new Instance(make_instance());
    if (request_adapter(*first)) return first;
    // A desktop's XDG_DATA_DIRS hides the software driver that was installed with wgpu. The loader
    // ignores this if VK_DRIVER_FILES has chosen the drivers.
    setenv("VK_ADD_DRIVER_FILES", OFFSTAGE_SOFTWARE_DRIVER, 0);  // NOLINT(concurrency-mt-unsafe)
    *first = make_instance();
    return first;
  }();
  return *instance;
}

}  // namespace

Job<FoundAdapter> find_adapter(const Inbox& inbox, const DeviceOptions& options) {
  const Instance& instance = shared_instance();
  WGPUSurface surface = options.surface ? options.surface(instance) : nullptr;
  Adapter adapter = request_adapter(instance, surface);
  // The surface's owner can say better what is wrong with it.
  if (!adapter && surface != nullptr) adapter = request_adapter(instance);
  if (!adapter) {
    return ready_job<FoundAdapter>(
        inbox,
        failure(
            ErrorCode::unavailable,
            "there is no WebGPU adapter: no Vulkan driver was found. With no GPU, install Mesa's",
            no_adapter));
  }
  return ready_job<FoundAdapter>(inbox, FoundAdapter{instance, adapter, describe(adapter)});
}

Job<OpenedDevice> open_device(const Inbox& inbox, WGPUAdapter adapter, const DeviceOptions& options,
                              Reports& reports) {
  if (auto spare = take_spare({describe(adapter).name, options.features, options.default_limits})) {
    reports.take_over(spare->id);
    return ready_job<OpenedDevice>(inbox, OpenedDevice{std::move(spare->device), true});
  }
  const auto on_loss = [](const WGPUDevice*, WGPUDeviceLostReason, WGPUStringView message, void* id,
                          void*) {
    if (const auto to = Reports::find(id)) to->lose(string_of(message));
  };
  const auto on_error = [](const WGPUDevice*, WGPUErrorType, WGPUStringView message, void* id,
                           void*) {
    if (const auto to = Reports::find(id)) to->error(string_of(message));
  };
  WGPULimits limits{};
  wgpuAdapterGetLimits(adapter, &limits);
  limits = limits_to_ask(limits);
  const WGPUDeviceDescriptor descriptor{
      .requiredFeatureCount = options.features.size(),
      .requiredFeatures = options.features.data(),
      .requiredLimits = options.default_limits ? nullptr : &limits,
      .deviceLostCallbackInfo = {.mode = WGPUCallbackMode_AllowSpontaneous,
                                 .callback = on_loss,
                                 .userdata1 = reports.userdata()},
      .uncapturedErrorCallbackInfo = {.callback = on_error, .userdata1 = reports.userdata()}};

  Result<OpenedDevice> opened;
  const auto answer = [](WGPURequestDeviceStatus, WGPUDevice device, WGPUStringView message,
                         void* into, void*) {
    auto& result = *static_cast<Result<OpenedDevice>*>(into);
    result = OpenedDevice{RawDevice(device)};
    if (device == nullptr)
      result = failure(ErrorCode::unavailable, "there is no device: " + string_of(message));
  };
  wgpuAdapterRequestDevice(
      adapter, &descriptor,
      {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = answer, .userdata1 = &opened});
  return ready_job(inbox, std::move(opened));
}

}  // namespace offstage::gpu::detail
