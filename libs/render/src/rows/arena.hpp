#pragma once

#include <cstdint>
#include <map>
#include <optional>

namespace offstage::render::detail {

/// Places blocks in a range of bytes, first fit by address. It owns no memory.
class Arena {
 public:
  static constexpr std::uint32_t alignment = 64;

  explicit Arena(std::uint32_t bytes) { add_free(0, bytes); }

  std::optional<std::uint32_t> allocate(std::uint32_t bytes);
  /// Lengthens the block that ends at `end`, if what follows it is free.
  bool extend(std::uint32_t end, std::uint32_t more);
  void release(std::uint32_t offset, std::uint32_t bytes);

 private:
  void add_free(std::uint32_t start, std::uint32_t end);
  void remove_free(std::uint32_t start);

  /// The end of each free block, by its start.
  std::map<std::uint32_t, std::uint32_t> free_;
  /// Those that are more than padding, of which there is a piece behind most blocks.
  std::map<std::uint32_t, std::uint32_t> usable_;
};

}  // namespace offstage::render::detail
