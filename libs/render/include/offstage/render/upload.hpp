#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "offstage/buffer.hpp"

namespace offstage::render {

/// The bytes of a Buffer or a vector of any numbers. It adopts their memory, and copies nothing.
class Texels {
 public:
  Texels() = default;

  template <class T>
  Texels(Buffer<T>&& items)
      : bytes_(std::as_writable_bytes(std::span(items))),
        owner_(new Buffer<T>(std::move(items)),
               [](void* owner) { delete static_cast<Buffer<T>*>(owner); }) {}

  template <class T>
  Texels(std::vector<T>&& items) : Texels(Buffer<T>(std::move(items))) {}

  std::span<std::byte> bytes() const { return owner_ ? bytes_ : std::span<std::byte>(); }

 private:
  std::span<std::byte> bytes_;
  std::unique_ptr<void, void (*)(void*)> owner_{nullptr, nullptr};
};

/// Texels for a rectangle in one layer of one level.
struct Upload {
  /// As graphs declare it. None need declare it yet.
  std::string texture{};
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  /// In the texture's format, from the top row down and with no padding.
  Texels texels{};
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t layer = 0;
  std::uint32_t mip_level = 0;
};

}  // namespace offstage::render
