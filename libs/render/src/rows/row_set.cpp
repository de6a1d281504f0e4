#include "rows/row_set.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

namespace offstage::render::detail {

void RowSet::clear() {
  if (!std::exchange(empty_, true)) std::ranges::fill(words_, 0);
}

void RowSet::add(std::uint32_t first, std::uint32_t count) {
  empty_ = empty_ && count == 0;
  while (count > 0) {
    const std::uint32_t bits = std::min(count, 64 - first % 64);
    words_[first / 64] |= (~std::uint64_t{0} >> (64 - bits)) << (first % 64);
    first += bits;
    count -= bits;
  }
}

void RowSet::add(const RowSet& other) {
  if (other.empty_) return;
  empty_ = false;
  std::ranges::transform(words_, other.words_, words_.begin(), std::bit_or());
}

std::uint32_t RowSet::find(bool in_set, std::uint32_t from, std::uint32_t end) const {
  for (; from < end; from += 64 - from % 64) {
    const std::uint64_t word = (in_set ? words_[from / 64] : ~words_[from / 64]) >> (from % 64);
    if (word != 0) return std::min(from + std::countr_zero(word), end);
  }
  return end;
}

}  // namespace offstage::render::detail
