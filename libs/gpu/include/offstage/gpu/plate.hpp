#pragma once

// For tests: link offstage::gpu_harness.

#include <cstddef>
#include <string>

#include "offstage/gpu/readback.hpp"

namespace offstage::gpu {

struct Tolerance {
  /// A pixel differs if one of its channels is off by more than this, out of 255.
  int levels = 0;
  /// How many pixels may differ.
  std::size_t pixels = 0;
};

struct Difference {
  std::size_t pixels = 0;
  /// In any channel, out of 255.
  int largest = 0;
  /// The expected image dimmed, with the differing pixels in red.
  Image picture{};
};

/// Fails if the sizes differ.
Result<Difference> compare(const Image& actual, const Image& expected, int levels = 0);

/// The plate gate. If `image` is not within `tolerance` of the PNG at `plate`, NAME.png, it writes
/// NAME.actual.png and NAME.difference.png into `folder`, and fails with the figures.
Job<void> check_plate(const Inbox& inbox, Image image, std::string plate, Tolerance tolerance = {},
                      std::string folder = ".");

/// Natively it blocks, and the job has settled. In the browser `path` is a URL.
Job<Image> read_png(const Inbox& inbox, const std::string& path);

/// It blocks. In the browser it prints the path and a `data:` URL, on a later turn.
Result<void> write_png(const Image& image, const std::string& path);

}  // namespace offstage::gpu
