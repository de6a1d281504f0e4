#pragma once

#include <cstddef>
#include <initializer_list>
#include <type_traits>
#include <utility>
#include <vector>

namespace offstage {

/// Bulk numbers, or padding-free structs of them, that move between threads and workers instead of
/// being copied. A moved-from Buffer is empty. It converts to `std::span`.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_same_v<T, bool>,
                "a Buffer holds numbers, or padding-free structs of numbers");

 public:
  using value_type = T;

  Buffer() = default;
  /// `count` zeroed items.
  explicit Buffer(std::size_t count) : items_(count) {}
  Buffer(std::initializer_list<T> items) : items_(items) {}
  /// Adopts the vector's memory.
  Buffer(std::vector<T>&& items) noexcept : items_(std::move(items)) {}

  /// Explicit, so that a forgotten `std::move` is a compile error and not a slow frame.
  explicit Buffer(const Buffer&) = default;
  Buffer& operator=(const Buffer&) = delete;
  Buffer(Buffer&& other) noexcept : items_(other.release()) {}
  Buffer& operator=(Buffer&& other) noexcept {
    items_ = other.release();
    return *this;
  }
  ~Buffer() = default;

  /// Hands the memory back as a vector, and leaves this empty.
  std::vector<T> release() noexcept { return std::exchange(items_, {}); }

  std::size_t size() const noexcept { return items_.size(); }
  bool empty() const noexcept { return items_.empty(); }
  T* data() noexcept { return items_.data(); }
  const T* data() const noexcept { return items_.data(); }
  T& operator[](std::size_t index) { return items_[index]; }
  const T& operator[](std::size_t index) const { return items_[index]; }
  T* begin() noexcept { return data(); }
  T* end() noexcept { return data() + size(); }
  const T* begin() const noexcept { return data(); }
  const T* end() const noexcept { return data() + size(); }

  friend bool operator==(const Buffer& a, const Buffer& b) { return a.items_ == b.items_; }

 private:
  std::vector<T> items_;
};

}  // namespace offstage
