#pragma once

#include <gmock/gmock.h>
#include <png.h>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "support/files.hpp"

namespace offstage::cli::testing {

namespace fs = std::filesystem;

/// Gives each test an empty folder, with a space and an accent in its name.
class InFolder : public ::testing::Test {
 protected:
  fs::path save(const std::string& name, std::string_view bytes) const {
    std::ofstream(folder / name, std::ios::binary) << bytes;
    return folder / name;
  }

  std::vector<std::string> names() const {
    std::vector<std::string> found;
    for (const auto& entry : fs::directory_iterator(folder))
      found.push_back(entry.path().filename());
    return found;
  }

  const ::test::TemporaryFolder temporary{"relief café "};
  const fs::path folder = temporary.path;
};

struct PngFormat {
  int type = PNG_COLOR_TYPE_GRAY;
  int depth = 16;
  int interlace = PNG_INTERLACE_NONE;
  /// Added to the blue of an RGB image.
  int tint = 0;
  /// By a tRNS chunk, or by alpha. Other pixels with alpha are partly clear.
  bool white_is_clear = false;
};

/// A format with alpha takes no tRNS chunk.
inline void mark_white_clear(png_structp png, png_infop info, PngFormat format) {
  const png_byte alpha = 0;
  const auto white = static_cast<png_uint_16>((1 << format.depth) - 1);
  const png_color_16 colour{0, white, white, white, white};
  if (format.type == PNG_COLOR_TYPE_PALETTE) {
    png_set_tRNS(png, info, &alpha, 1, nullptr);
  } else if ((format.type & PNG_COLOR_MASK_ALPHA) == 0) {
    png_set_tRNS(png, info, nullptr, 1, &colour);
  }
}

/// Saves 16-bit `grey(x, y)` in a format, under a gamma that a reader must ignore. A palette runs
/// from white to black.
inline void save_png(const fs::path& path, int width, int height, PngFormat format,
                     const std::function<int(int, int)>& grey) {
  std::FILE* file = std::fopen(path.c_str(), "wb");
  ASSERT_NE(file, nullptr);
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  png_init_io(png, file);
  png_set_IHDR(png, info, width, height, format.depth, format.type, format.interlace, 0, 0);
  png_set_gAMA(png, info, 0.3);
  const int white = (1 << format.depth) - 1;
  const bool indexed = format.type == PNG_COLOR_TYPE_PALETTE;
  if (indexed) {
    std::vector<png_color> palette;
    for (int k = white; k >= 0; --k) {
      const auto shade = static_cast<png_byte>(k * 255 / white);
      palette.push_back({shade, shade, shade});
    }
    png_set_PLTE(png, info, palette.data(), white + 1);
  }
  if (format.white_is_clear) mark_white_clear(png, info, format);
  png_write_info(png, info);
  png_set_packing(png);
  const int channels = png_get_channels(png, info);
  for (int y = 0, rows = png_set_interlace_handling(png) * height; y < rows; ++y) {
    std::vector<png_byte> row;
    for (int k = 0; k < width * channels; ++k) {
      int value = grey(k / channels, y % height) >> (16 - format.depth);
      if (indexed) value = white - value;
      if (k % channels == 2) value += format.tint;
      if (channels % 2 == 0 && k % channels == channels - 1) {
        value = format.white_is_clear && value == white ? 0 : white / 3;
      }
      if (format.depth == 16) row.push_back(value >> 8);
      row.push_back(value & 255);
    }
    png_write_row(png, row.data());
  }
  png_write_end(png, nullptr);
  png_destroy_write_struct(&png, &info);
  std::fclose(file);
}

}  // namespace offstage::cli::testing
