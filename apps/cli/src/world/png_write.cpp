#include <cstddef>
#include <vector>

#include "world/png.hpp"
#include "world/png_session.hpp"

namespace offstage::cli {
namespace {

void append(png_structp png, png_bytep bytes, std::size_t size) {
  try {
    static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<char*>(bytes), size);
    return;
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): it must not cross libpng
  }
  png_error(png, "there is no memory for the picture");
}

}  // namespace

std::string encode_png(int width, int height, const RowSource& next_rows) {
  std::string bytes;
  PngSession session(PngSession::Mode::write);
  session.call([&](png_structp png, png_infop info) {
    png_set_write_fn(png, &bytes, append, [](png_structp) {});
    png_set_IHDR(png, info, width, height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    // libpng's defaults take several times as long, for a slightly smaller file.
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_PAETH);
    png_set_compression_level(png, 2);
    png_write_info(png, info);
  });
  const std::size_t row_size = std::size_t{3} * width;
  for (int y = 0; y < height;) {
    for (auto rows = next_rows(); !rows.empty(); rows = rows.subspan(row_size), ++y) {
      session.call([&](png_structp png, png_infop) { png_write_row(png, rows.data()); });
    }
  }
  session.call([](png_structp png, png_infop) { png_write_end(png, nullptr); });
  return bytes;
}

std::string encode_png(std::size_t width, std::span<const std::uint8_t> rgba) {
  std::vector<std::uint8_t> rgb;
  for (std::size_t at = 0; at < rgba.size(); ++at) {
    if (at % 4 != 3) rgb.push_back(rgba[at]);
  }
  return encode_png(static_cast<int>(width), static_cast<int>(rgba.size() / 4 / width),
                    [&] { return std::span<const std::uint8_t>(rgb); });
}

}  // namespace offstage::cli
