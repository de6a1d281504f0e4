#pragma once

#include <emscripten/val.h>

#include <cstdint>
#include <span>

namespace offstage::detail {

/// A Uint8Array on this program's memory. It is good only until that next grows.
inline emscripten::val view_of(std::span<const std::byte> bytes) {
  return emscripten::val(emscripten::typed_memory_view(
      bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data())));
}

}  // namespace offstage::detail
