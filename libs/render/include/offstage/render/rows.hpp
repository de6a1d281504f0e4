#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

namespace offstage::render {
namespace detail {

struct OwnRows;

}  // namespace detail

struct RowsSpec {
  std::string name{};
  std::uint32_t rows = 1;
  /// Bytes in a row: a multiple of 16.
  std::uint32_t stride = 16;
  /// "f32", "u32" or "i32". It tells JavaScript how to view the rows.
  std::string format = "f32";
};

/// Your side of a named array. The renderer sees what you write only after `Renderer::publish`, so
/// you may write at any time. Copies are the same array, and belong to the renderer's owner.
///
/// `T` is a row, or a part of one such as `float`. A span is good until the array grows, which
/// happens during `pump` or a blocking `get`. Rows past the end are a programmer's mistake.
class Rows {
 public:
  static constexpr std::uint32_t all = ~0U;

  /// An array of no rows.
  Rows();
  explicit Rows(std::shared_ptr<detail::OwnRows> rows) : rows_(std::move(rows)) {}

  const std::string& name() const;
  std::uint32_t size() const;
  std::uint32_t stride() const;

  /// Marks these rows for the next `publish`, so ask again after each.
  template <class T>
  std::span<T> write(std::uint32_t first = 0, std::uint32_t count = all) const {
    return as<T>(bytes(first, count, sizeof(T), true));
  }

  template <class T>
  std::span<const T> read(std::uint32_t first = 0, std::uint32_t count = all) const {
    return as<T>(bytes(first, count, sizeof(T), false));
  }

 private:
  template <class T>
  static std::span<T> as(std::span<std::byte> bytes) {
    static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= 16);
    return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
  }
  std::span<std::byte> bytes(std::uint32_t first, std::uint32_t count, std::size_t item_bytes,
                             bool mark) const;

  std::shared_ptr<detail::OwnRows> rows_;
};

}  // namespace offstage::render
