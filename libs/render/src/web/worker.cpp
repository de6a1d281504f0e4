// The protocol in a Web Worker. The other half is js/worker_entry.js.

#include <emscripten/bind.h>

#include <bit>
#include <nlohmann/json.hpp>

#include "offstage/detail/web/view.hpp"
#include "offstage/gpu/loop.hpp"
#include "offstage/gpu/names.hpp"
#include "offstage/render/detail/protocol.hpp"

namespace offstage::render::detail {
namespace {

using emscripten::val;

val host() { return val::module_property("host"); }

/// Its place in one of Emscripten's tables of WebGPU objects.
std::uint32_t id_of(const void* handle) { return std::bit_cast<std::uint32_t>(handle); }

Size size_of(const val& image) {
  return {image["width"].as<std::uint32_t>(), image["height"].as<std::uint32_t>()};
}

using offstage::detail::view_of;

/// Around a CanvasSurface of the script's.
class CanvasSurface final : public Surface {
 public:
  explicit CanvasSurface(val script) : script_(std::move(script)) {}

  Result<WGPUTextureFormat> configure(const gpu::Device& device, Size size, std::uint64_t usage,
                                      bool wants_range) override {
    const auto answer =
        script_.call<std::string>("configure", id_of(device.raw()), size.width, size.height,
                                  static_cast<std::uint32_t>(usage), wants_range);
    if (const auto format = gpu::named<WGPUTextureFormat>(answer)) return *format;
    return failure("the canvas cannot be drawn on: " + answer);
  }

  bool floats_are_linear() const override { return false; }

  gpu::Texture acquire() override {
    return gpu::Texture(std::bit_cast<WGPUTexture>(script_.call<std::uint32_t>("acquire")));
  }

  void present() override { script_.call<void>("present"); }

 private:
  val script_;
};

class ImageBitmap final : public Bitmap {
 public:
  explicit ImageBitmap(val image) : image_(std::move(image)) {}
  ImageBitmap(ImageBitmap&&) = delete;
  ~ImageBitmap() override { image_.call<void>("close"); }

  Size size() const override { return size_of(image_); }

  void copy_to(const gpu::Device& device, const gpu::Texture& texture,
               const gpu::Region& region) const override {
    host().call<void>("copyImage", id_of(device.raw()), image_, id_of(texture), region.mip_level,
                      region.width, region.height, region.x, region.y, region.layer);
  }

 private:
  val image_;
};

void send(const nlohmann::json& message, std::span<const std::byte> data) {
  const std::string text = message.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  host().call<void>("send", text, view_of(data));
}

/// A worker has no exit, so this is never destroyed.
Protocol& protocol() {
  static auto* const one = new Protocol(gpu::loop_inbox(), send, {.offsets_are_addresses = true});
  return *one;
}

void receive(const std::string& text, const val& surface, const val& image, const val& data) {
  Attachments attachments;
  if (!surface.isUndefined()) {
    attachments.canvas = size_of(surface["canvas"]);
    attachments.surface = std::make_shared<CanvasSurface>(surface);
  }
  if (!image.isUndefined()) attachments.image = std::make_shared<ImageBitmap>(image);
  if (!data.isUndefined()) {
    attachments.data.resize(data["length"].as<std::size_t>());
    view_of(attachments.data).call<void>("set", data);
  }
  protocol().receive(nlohmann::json::parse(text), std::move(attachments));
}

std::uint32_t mark_rows(std::uint32_t key, std::uint32_t offset, std::uint32_t bytes) {
  return std::bit_cast<std::uint32_t>(protocol().mark_rows(key, offset, bytes).data());
}

bool is_running() { return protocol().engine() != nullptr && protocol().state().is_ticking; }

}  // namespace

EMSCRIPTEN_BINDINGS(render_worker) {
  emscripten::function("receive", receive);
  emscripten::function("markRows", mark_rows);
  emscripten::function("isRunning", is_running);
  emscripten::function("animationFrame", +[] { protocol().animation_frame(); });
  emscripten::function("poll", +[] { return protocol().poll().count(); });
}

}  // namespace offstage::render::detail
