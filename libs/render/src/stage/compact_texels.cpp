#include "stage/compact_texels.hpp"

#include <array>
#include <bit>

namespace offstage::render::detail {
namespace {

std::uint32_t varying_bytes(std::span<const std::byte> texels, std::size_t texel_bytes) {
  // Each byte is compared with the next texel's, a vector at a time.
  constexpr std::size_t width = 16;
  std::array<std::byte, width> changes{};
  const std::size_t count = texels.size() - texel_bytes;
  std::size_t at = 0;
  for (; at + width <= count; at += width) {
    for (std::size_t k = 0; k < width; ++k) {
      changes[k] |= texels[at + k] ^ texels[at + k + texel_bytes];
    }
  }
  for (; at < count; ++at) changes[at % width] |= texels[at] ^ texels[at + texel_bytes];
  std::uint32_t varying = 0;
  for (std::size_t k = 0; k < width; ++k) {
    if (changes[k] != std::byte{}) varying |= 1U << (k % texel_bytes);
  }
  return varying;
}

}  // namespace

std::optional<CompactTexels> CompactTexels::from(std::span<const std::byte> texels,
                                                 std::size_t texel_bytes) {
  const std::uint32_t varying = varying_bytes(texels, texel_bytes);
  const std::size_t planes = std::popcount(varying);
  if (3 * planes > 2 * texel_bytes) return std::nullopt;
  const std::size_t count = texels.size() / texel_bytes;
  CompactTexels compact;
  compact.first_.assign_range(texels.first(texel_bytes));
  compact.count_ = count;
  compact.varying_ = varying;
  compact.planes_.resize(planes * count);
  std::byte* next = compact.planes_.data();
  for (std::size_t part = 0; part < texel_bytes; ++part) {
    if ((varying >> part & 1) == 0) continue;
    for (std::size_t k = 0; k < count; ++k) *next++ = texels[k * texel_bytes + part];
  }
  return compact;
}

std::vector<std::byte> CompactTexels::expand() const {
  std::vector<std::byte> texels(size());
  auto next = planes_.begin();
  for (std::size_t part = 0; part < first_.size(); ++part) {
    const bool varies = (varying_ >> part & 1) != 0;
    for (std::size_t k = 0; k < count_; ++k) {
      texels[k * first_.size() + part] = varies ? *next++ : first_[part];
    }
  }
  return texels;
}

}  // namespace offstage::render::detail
