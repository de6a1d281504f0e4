#include "png.hpp"

#include <png.h>

namespace offstage::gpu {
namespace {

Result<Image> read_file(const std::string& path) {
  constexpr png_uint_32 longest_side = 16384;
  png_image png{.version = PNG_IMAGE_VERSION};
  if (png_image_begin_read_from_file(&png, path.c_str()) != 0) {
    if (png.width > longest_side || png.height > longest_side) {
      png_image_free(&png);
      return failure("cannot read " + path + ": a side is longer than 16384");
    }
    png.format = PNG_FORMAT_RGBA;
    Image image{.width = png.width, .height = png.height};
    image.texels.resize(std::size_t{4} * png.width * png.height);
    if (png_image_finish_read(&png, nullptr, image.texels.data(), 0, nullptr) != 0) return image;
  }
  return failure("cannot read " + path + ": " + png.message);
}

}  // namespace

Job<Image> read_png(const Inbox& inbox, const std::string& path) {
  return ready_job(inbox, read_file(path));
}

Result<void> detail::write_rgba(const std::string& path, std::uint32_t width, std::uint32_t height,
                                std::span<const std::uint8_t> rgba) {
  png_image png{
      .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGBA};
  if (png_image_write_to_file(&png, path.c_str(), 0, rgba.data(), 0, nullptr) != 0) return {};
  return failure("cannot write " + path + ": " + png.message);
}

}  // namespace offstage::gpu
