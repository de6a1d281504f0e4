#pragma once

#include <cstdint>
#include <initializer_list>

/// Sets of cells, as bits. A spare bit above each column keeps a line from wrapping around.
namespace offstage::games::connect4 {

using Cells = std::uint64_t;

inline constexpr int columns = 7;
inline constexpr int rows = 6;

constexpr Cells cell(int column, int row) { return Cells{1} << (7 * column + row); }
constexpr Cells column_cells(int column) { return Cells{0x3f} << (7 * column); }

inline constexpr Cells bottom_row = 0x40810204081;
inline constexpr Cells all_cells = bottom_row * 0x3f;

/// The lowest empty cell of each column.
constexpr Cells playable(Cells stones) { return (stones + bottom_row) & all_cells; }

constexpr bool has_four(Cells stones) {
  Cells found = 0;
  for (const int step : {1, 6, 7, 8}) {
    const Cells pairs = stones & stones >> step;
    found |= pairs & pairs >> 2 * step;
  }
  return found != 0;
}

}  // namespace offstage::games::connect4
