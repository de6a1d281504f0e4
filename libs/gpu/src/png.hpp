#pragma once

#include <cstdint>
#include <span>

#include "offstage/gpu/plate.hpp"

namespace offstage::gpu::detail {

/// Each target has its own, beside its `read_png`.
Result<void> write_rgba(const std::string& path, std::uint32_t width, std::uint32_t height,
                        std::span<const std::uint8_t> rgba);

}  // namespace offstage::gpu::detail
