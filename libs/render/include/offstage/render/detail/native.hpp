#pragma once

// The native side of platform.hpp.

#include <cstdint>
#include <memory>
#include <vector>

#include "offstage/render/detail/platform.hpp"
#include "offstage/render/window.hpp"

namespace offstage::render::detail {

/// Null for no window.
std::shared_ptr<Surface> surface_of(const Window& window);

/// `rgba` has four bytes for each pixel, from the top row down.
std::shared_ptr<const Bitmap> bitmap_of(Size size, std::vector<std::uint8_t> rgba);

}  // namespace offstage::render::detail
