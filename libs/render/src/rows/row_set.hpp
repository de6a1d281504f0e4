#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace offstage::render::detail {

/// A set of rows, as a bit for each.
class RowSet {
 public:
  void resize(std::uint32_t rows) { words_.resize((std::size_t{rows} + 63) / 64); }
  bool empty() const { return empty_; }
  void clear();
  void add(std::uint32_t first, std::uint32_t count);
  void add(const RowSet& other);

  /// The first row from `from` on that is in the set, or is not; at most `end`.
  std::uint32_t find(bool in_set, std::uint32_t from, std::uint32_t end) const;

 private:
  std::vector<std::uint64_t> words_;
  bool empty_ = true;
};

}  // namespace offstage::render::detail
