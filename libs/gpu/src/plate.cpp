#include <algorithm>
#include <cstdlib>

#include "offstage/coroutine.hpp"
#include "png.hpp"

namespace offstage::gpu {
namespace {

std::string size_of(const Image& image) {
  return std::to_string(image.width) + " by " + std::to_string(image.height);
}

}  // namespace

Result<Difference> compare(const Image& actual, const Image& expected, int levels) {
  if (actual.width != expected.width || actual.height != expected.height) {
    return failure("the image is " + size_of(actual) + ", and not " + size_of(expected));
  }
  const auto seen = actual.rgba8();
  const auto wanted = expected.rgba8();
  if (!seen || !wanted) return std::unexpected((seen ? wanted : seen).error());

  Difference difference{.picture = {.width = actual.width, .height = actual.height}};
  for (std::size_t pixel = 0; pixel < seen->size(); pixel += 4) {
    int off = 0;
    for (std::size_t i = pixel; i < pixel + 4; ++i) {
      off = std::max(off, std::abs((*seen)[i] - (*wanted)[i]));
    }
    difference.largest = std::max(difference.largest, off);
    const bool differs = off > levels;
    if (differs) ++difference.pixels;
    const int grey = differs ? 0 : (*wanted)[pixel + 1] / 3;
    for (const int level : {differs ? 128 + off / 2 : grey, grey, grey, 255}) {
      difference.picture.texels.push_back(static_cast<std::byte>(level));
    }
  }
  return difference;
}

Job<void> check_plate(const Inbox& inbox, Image image, std::string plate, Tolerance tolerance,
                      std::string folder) {
  const Result<Image> expected = co_await read_png(inbox, plate);
  const Result<Difference> difference =
      expected.and_then([&](const Image& kept) { return compare(image, kept, tolerance.levels); });
  if (difference && difference->pixels <= tolerance.pixels) co_return;

  std::string message = difference ? plate + ": " + std::to_string(difference->pixels) +
                                         " pixels differ, by up to " +
                                         std::to_string(difference->largest) + " of 255"
                                   : plate + ": " + difference.error().message;
  const std::string name = plate.substr(plate.rfind('/') + 1);
  const auto keep = [&](const Image& picture, const char* kind) {
    const std::string path = folder + '/' + name.substr(0, name.rfind('.')) + kind;
    const Result<void> written = write_png(picture, path);
    message += written ? "; see " + path : "; " + written.error().message;
  };
  keep(image, ".actual.png");
  if (difference) keep(difference->picture, ".difference.png");
  co_return co_await failure(std::move(message));
}

Result<void> write_png(const Image& image, const std::string& path) {
  return image.rgba8().and_then([&](const std::vector<std::uint8_t>& rgba) {
    return detail::write_rgba(path, image.width, image.height, rgba);
  });
}

}  // namespace offstage::gpu
