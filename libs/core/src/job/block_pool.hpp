#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <map>
#include <new>
#include <utility>

#include "offstage/detail/task_info.hpp"

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(block, bytes)
#define ASAN_UNPOISON_MEMORY_REGION(block, bytes)
#endif

namespace offstage::detail {

/// Reusable blocks of whole cache lines, for one thread. Like a vector it keeps the memory of its
/// busiest moment, since handing that back would cost a frame.
class BlockPool {
 public:
  static constexpr std::align_val_t alignment{slot_alignment};

  BlockPool() = default;
  BlockPool(const BlockPool&) = delete;
  BlockPool& operator=(const BlockPool&) = delete;
  ~BlockPool();

  void* allocate(std::size_t bytes) {
    if (bytes > largest) return add_span(bytes);
    Free*& first = free_[size_class(bytes)];
    if (first == nullptr) return carve((size_class(bytes) + 1) * slot_alignment);
    ASAN_UNPOISON_MEMORY_REGION(first, std::max(bytes, sizeof(Free)));
    return std::exchange(first, first->next);
  }

  void free(void* block, std::size_t bytes) noexcept {
    if (bytes > largest) return remove_span(block);
    Free*& first = free_[size_class(bytes)];
    first = ::new (block) Free{first};
    ASAN_POISON_MEMORY_REGION(block, bytes);
  }

  /// True if the address lies in a block of this pool.
  bool holds(const void* address) const;

 private:
  struct Free {
    Free* next;
  };
  static constexpr std::size_t largest = 1024;
  static constexpr std::size_t slab_bytes = std::size_t{64} * 1024;

  static std::size_t size_class(std::size_t bytes) { return (bytes - 1) / slot_alignment; }
  void* carve(std::size_t bytes);
  std::byte* add_span(std::size_t bytes);
  void remove_span(void* start) noexcept;

  std::array<Free*, largest / slot_alignment> free_{};
  /// The start and the length of each slab, and of each block that is too large for one.
  std::map<std::byte*, std::size_t, std::less<>> spans_;
  std::byte* slab_ = nullptr;
  std::size_t slab_used_ = slab_bytes;
};

}  // namespace offstage::detail
