#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace offstage::render::detail {

/// Texels, less the bytes that are the same in all of them, such as those of an unused channel.
class CompactTexels {
 public:
  /// Nothing, unless that saves a third of them. A texel has 1, 2, 4, 8 or 16 bytes.
  static std::optional<CompactTexels> from(std::span<const std::byte> texels,
                                           std::size_t texel_bytes);

  /// In bytes, of the texels.
  std::size_t size() const { return count_ * first_.size(); }
  std::vector<std::byte> expand() const;

 private:
  std::vector<std::byte> first_;
  std::size_t count_ = 0;
  /// A bit for each byte of a texel that varies, and all the values of each such byte in turn.
  std::uint32_t varying_ = 0;
  std::vector<std::byte> planes_;
};

}  // namespace offstage::render::detail
