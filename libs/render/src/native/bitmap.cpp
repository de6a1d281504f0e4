#include <array>
#include <cstring>

#include "offstage/gpu/names.hpp"
#include "offstage/render/detail/native.hpp"
#include "stage/texture_cache.hpp"

namespace offstage::render::detail {
namespace {

using Pixel = std::array<std::uint8_t, 4>;

template <class T>
void append(std::vector<std::byte>& texels, T value) {
  const auto bytes = std::as_bytes(std::span(&value, 1));
  texels.insert(texels.end(), bytes.begin(), bytes.end());
}

std::uint32_t pack_rgb10a2(const Pixel& pixel) {
  const auto scaled = [&](int channel, std::uint32_t most) {
    return (pixel[channel] * most + 127) / 255;
  };
  return scaled(0, 1023) | scaled(1, 1023) << 10U | scaled(2, 1023) << 20U | scaled(3, 3) << 30U;
}

class Rgba8Bitmap final : public Bitmap {
 public:
  Rgba8Bitmap(Size size, std::vector<std::uint8_t> rgba) : size_(size), rgba_(std::move(rgba)) {}

  Size size() const override { return size_; }

  void copy_to(const gpu::Device& device, const gpu::Texture& texture,
               const gpu::Region& region) const override {
    const std::string_view format = gpu::name_of(wgpuTextureGetFormat(texture));
    if (format.starts_with("rgba8")) {
      return write_top_left(device, texture, std::as_bytes(std::span(rgba_)), size_, region);
    }
    write_top_left(device, texture, converted(format), size_, region);
  }

 private:
  /// A format's name is its channels, and then their bits.
  std::vector<std::byte> converted(std::string_view format) const {
    const std::string_view channels = format.substr(0, format.find_first_of("138"));
    const std::string_view bits = format.substr(channels.size());
    std::vector<std::byte> texels;
    for (std::size_t at = 0; at + 4 <= rgba_.size(); at += 4) {
      Pixel pixel{};
      std::memcpy(pixel.data(), &rgba_[at], pixel.size());
      if (bits.starts_with("10")) {
        append(texels, pack_rgb10a2(pixel));
        continue;
      }
      for (const char channel : channels) {
        const std::uint8_t level = pixel[std::string_view("rgba").find(channel)];
        const float value = static_cast<float>(level) / 255;
        if (bits.starts_with("8")) append(texels, level);
        if (bits.starts_with("16")) append(texels, static_cast<_Float16>(value));
        if (bits.starts_with("32")) append(texels, value);
      }
    }
    return texels;
  }

  Size size_;
  std::vector<std::uint8_t> rgba_;
};

}  // namespace

std::shared_ptr<const Bitmap> bitmap_of(Size size, std::vector<std::uint8_t> rgba) {
  return std::make_shared<Rgba8Bitmap>(size, std::move(rgba));
}

}  // namespace offstage::render::detail
