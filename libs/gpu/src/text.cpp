#include "text.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace offstage::gpu::detail {

bool is_text(std::string_view bytes) {
  constexpr std::array<char32_t, 5> least_of_length{1, 0, 0x80, 0x800, 0x10000};
  for (auto next = bytes.begin(); next != bytes.end();) {
    const auto first = static_cast<unsigned char>(*next++);
    const int length = std::countl_one(first);
    if (length == 1 || length > 4) return false;
    char32_t point = first & (0x7fU >> length);
    for (int k = 1; k < length; ++k) {
      if (next == bytes.end() || (*next & 0xc0) != 0x80) return false;
      point = point << 6U | (*next++ & 0x3fU);
    }
    const bool is_surrogate = point >= 0xd800 && point < 0xe000;
    if (point < least_of_length[length] || point > 0x10ffff || is_surrogate) return false;
  }
  return true;
}

std::string clean_label(std::string label) {
  if (!is_text(label)) std::ranges::replace_if(label, [](signed char c) { return c <= 0; }, '?');
  return label;
}

}  // namespace offstage::gpu::detail
