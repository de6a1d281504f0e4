#include <algorithm>
#include <optional>
#include <span>

#include "native/native.hpp"

namespace offstage::render::detail {
namespace {

using RawSurface = gpu::Ref<WGPUSurface, wgpuSurfaceAddRef, wgpuSurfaceRelease>;

/// Gives none for a null handle, on which wgpu would abort.
struct SurfaceMaker {
  WGPUInstance instance;

  RawSurface from(const auto& source) const {
    const WGPUSurfaceDescriptor descriptor{.nextInChain = &source.chain};
    return RawSurface(wgpuInstanceCreateSurface(instance, &descriptor));
  }

  RawSurface operator()(std::monostate /*none*/) const { return {}; }
  RawSurface operator()(const XlibWindow& x) const {
    if (x.display == nullptr || x.window == 0) return {};
    return from(WGPUSurfaceSourceXlibWindow{
        {.sType = WGPUSType_SurfaceSourceXlibWindow}, x.display, x.window});
  }
  RawSurface operator()(const WaylandWindow& wayland) const {
    if (wayland.display == nullptr || wayland.surface == nullptr) return {};
    return from(WGPUSurfaceSourceWaylandSurface{
        {.sType = WGPUSType_SurfaceSourceWaylandSurface}, wayland.display, wayland.surface});
  }
  RawSurface operator()(const Win32Window& win32) const {
    if (win32.window == nullptr) return {};
    return from(WGPUSurfaceSourceWindowsHWND{
        {.sType = WGPUSType_SurfaceSourceWindowsHWND}, win32.instance, win32.window});
  }
  RawSurface operator()(const MetalLayer& metal) const {
    if (metal.layer == nullptr) return {};
    return from(
        WGPUSurfaceSourceMetalLayer{{.sType = WGPUSType_SurfaceSourceMetalLayer}, metal.layer});
  }
};

class WindowSurface final : public Surface {
 public:
  explicit WindowSurface(const Window& window) : window_(window) {}

  Result<WGPUTextureFormat> configure(const gpu::Device& device, Size size,
                                      std::uint64_t usage) override {
    // A swap chain cannot pass from one device to the next.
    if (!device_ || device_->raw() != device.raw()) {
      surface_ = {};
      device_ = device;
      surface_ = std::visit(SurfaceMaker{device.raw_instance()}, window_);
    }
    if (!surface_) return failure("the window's handle is null");
    const std::optional<WGPUTextureFormat> format = choose_format(usage);
    if (!format) return failure("the adapter cannot present 8-bit colour to this window");

    WGPUSurfaceConfiguration configuration{};
    configuration.device = device.raw();
    configuration.format = *format;
    configuration.usage = usage;
    configuration.width = size.width;
    configuration.height = size.height;
    configuration.alphaMode = WGPUCompositeAlphaMode_Auto;
    configuration.presentMode = WGPUPresentMode_Fifo;
    wgpuSurfaceConfigure(surface_, &configuration);
    owes_image_ = false;
    return *format;
  }

  gpu::Texture acquire() override {
    // An image that was never presented goes back only when the swap chain is made again.
    if (owes_image_) return {};
    WGPUSurfaceTexture current{.status = WGPUSurfaceGetCurrentTextureStatus_Error};
    wgpuSurfaceGetCurrentTexture(surface_, &current);
    owes_image_ = current.texture != nullptr;
    return gpu::Texture(current.texture);
  }

  void present() override {
    wgpuSurfacePresent(surface_);
    owes_image_ = false;
  }

 private:
  /// wgpu aborts on a configuration that the surface does not offer.
  std::optional<WGPUTextureFormat> choose_format(std::uint64_t usage) const {
    WGPUSurfaceCapabilities offered{};
    wgpuSurfaceGetCapabilities(surface_, device_->raw_adapter(), &offered);
    // wgpu-native reports either way of copying as CopySrc.
    if ((offered.usages & WGPUTextureUsage_CopySrc) != 0) {
      offered.usages |= WGPUTextureUsage_CopyDst;
    }
    std::optional<WGPUTextureFormat> chosen;
    for (const auto format : {WGPUTextureFormat_RGBA8Unorm, WGPUTextureFormat_BGRA8Unorm}) {
      if (std::ranges::contains(std::span(offered.formats, offered.formatCount), format) &&
          (offered.usages & usage) == usage) {
        chosen = format;
      }
    }
    wgpuSurfaceCapabilitiesFreeMembers(offered);
    return chosen;
  }

  Window window_;
  std::optional<gpu::Device> device_;
  RawSurface surface_;
  bool owes_image_ = false;
};

}  // namespace

std::shared_ptr<Surface> surface_of(const Window& window) {
  if (std::holds_alternative<std::monostate>(window)) return nullptr;
  return std::make_shared<WindowSurface>(window);
}

}  // namespace offstage::render::detail
