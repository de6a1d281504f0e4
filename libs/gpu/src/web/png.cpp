// The browser's own codec. The other half is js/gpu_harness.js.

#include "png.hpp"

#include <emscripten.h>

#include <memory>

#include "offstage/promise.hpp"

extern "C" {
void offstage_gpu_load_png(const char* url, void* loading);
/// The pixels that have just been loaded.
void offstage_gpu_take_png(std::byte* rgba);
void offstage_gpu_print_png(const char* path, std::uint32_t width, std::uint32_t height,
                            const std::uint8_t* rgba);
}

namespace offstage::gpu {
namespace {

struct Loading {
  Promise<Image> promise;
  std::string path;
};

}  // namespace

/// With a width of 0 if it could not be.
extern "C" EMSCRIPTEN_KEEPALIVE void offstage_gpu_png_loaded(void* data, std::uint32_t width,
                                                             std::uint32_t height) {
  const std::unique_ptr<Loading> loading(static_cast<Loading*>(data));
  if (width == 0) return loading->promise.settle(failure("cannot read " + loading->path));
  Image image{.width = width, .height = height};
  image.texels.resize(std::size_t{4} * width * height);
  offstage_gpu_take_png(image.texels.data());
  loading->promise.settle(std::move(image));
}

Job<Image> read_png(const Inbox& inbox, const std::string& path) {
  Job<Image> job;
  offstage_gpu_load_png(path.c_str(), new Loading{Promise(inbox, job), path});
  return job;
}

Result<void> detail::write_rgba(const std::string& path, std::uint32_t width, std::uint32_t height,
                                std::span<const std::uint8_t> rgba) {
  if (rgba.empty()) return failure("cannot write " + path + ": the image is empty");
  offstage_gpu_print_png(path.c_str(), width, height, rgba.data());
  return {};
}

}  // namespace offstage::gpu
