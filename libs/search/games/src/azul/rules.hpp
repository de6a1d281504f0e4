#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string_view>
#include <utility>

#include "offstage/games/azul.hpp"

namespace offstage::games::azul {

using State = Azul::State;
using Board = State::Board;
using Tiles = State::Tiles;

inline constexpr int colours = 5;
inline constexpr int rows = 5;
inline constexpr int factories = 5;
inline constexpr int tiles_per_colour = 20;
inline constexpr int tiles_per_factory = 4;
inline constexpr int floor_slots = 7;
/// As a source, and as a destination.
inline constexpr int centre = 5;
inline constexpr int floor_line = 5;

inline constexpr auto colour_names =
    std::to_array<std::string_view>({"blue", "yellow", "red", "black", "teal"});
/// By occupancy.
inline constexpr std::array<int, floor_slots + 1> floor_costs{0, 1, 2, 4, 6, 8, 11, 14};

struct Move {
  constexpr explicit Move(search::Action id) : source(id / 30), colour(id / 6 % 5), row(id % 6) {}

  int source;
  int colour;
  int row;
};

constexpr int total(const Tiles& tiles) {
  return tiles[0] + tiles[1] + tiles[2] + tiles[3] + tiles[4];
}

/// Moves every tile.
constexpr void pour(Tiles& from, Tiles& into) {
  for (int colour = 0; colour < colours; ++colour) into[colour] += from[colour];
  from = {};
}

constexpr int column_of(int row, int colour) {
  return row + colour < colours ? row + colour : row + colour - colours;
}
constexpr std::uint32_t cell(int row, int column) { return 1U << (5 * row + column); }
constexpr std::uint32_t cell_of(int row, int colour) { return cell(row, column_of(row, colour)); }

constexpr std::uint32_t row_cells(int row) { return 0x1fU << (5 * row); }
constexpr std::uint32_t column_cells(int column) { return 0x108421U << column; }
constexpr std::uint32_t colour_cells(int colour) {
  std::uint32_t cells = 0;
  for (int row = 0; row < rows; ++row) cells |= cell_of(row, colour);
  return cells;
}

/// How many of each are complete on a wall.
struct Sets {
  int rows = 0;
  int columns = 0;
  int colours = 0;
};

constexpr Sets sets_on(std::uint32_t wall) {
  Sets sets;
  for (int k = 0; k < 5; ++k) {
    sets.rows += (~wall & row_cells(k)) == 0 ? 1 : 0;
    sets.columns += (~wall & column_cells(k)) == 0 ? 1 : 0;
    sets.colours += (~wall & colour_cells(k)) == 0 ? 1 : 0;
  }
  return sets;
}

constexpr int final_bonus(const Sets& sets) {
  return 2 * sets.rows + 7 * sets.columns + 10 * sets.colours;
}

/// For a tile put at an empty cell.
constexpr int points_for(std::uint32_t wall, int row, int column) {
  const auto run_through = [](std::uint32_t line, int at) {
    return 1 + std::countr_one(line >> (at + 1)) + std::countl_one(line << 1 << (31 - at));
  };
  // The product gathers a column's five bits, which are five apart, side by side.
  const std::uint32_t down = (wall >> column & column_cells(0)) * 0x11111 >> 16 & 0x1f;
  const int horizontal = run_through(wall >> (5 * row) & 0x1f, column);
  const int vertical = run_through(down, row);
  return horizontal + vertical - (horizontal == 1 || vertical == 1 ? 1 : 0);
}

constexpr int occupancy(const Board& board) {
  return std::min(board.floor_tiles + board.has_marker, floor_slots);
}

constexpr bool marker_in_centre(const State& state) {
  return (state.boards[0].has_marker | state.boards[1].has_marker) == 0;
}

/// How many more tiles a destination takes.
constexpr int room_on(const Board& board, int row) {
  return row == floor_line ? 0 : row + 1 - board.line_count[row];
}

/// Bit `row` is set if that line takes the colour.
constexpr unsigned open_rows(const Board& board, int colour) {
  unsigned open = 0;
  for (int row = 0; row < rows; ++row) {
    const bool is_free = board.line_count[row] == 0 && (board.wall & cell_of(row, colour)) == 0;
    const bool is_begun = board.line_count[row] != 0 &&
                          std::cmp_less_equal(board.line_count[row], row) &&
                          std::cmp_equal(board.line_colour[row], colour);
    open |= (is_free || is_begun ? 1U : 0U) << row;
  }
  return open;
}

/// Where a deal's tiles come from.
class Dealer {
 public:
  /// Chooses `count` tiles of `bag`, which holds at least that many.
  virtual Tiles draw(Tiles bag, int count) = 0;
  /// The bag was empty, and now holds the lid's tiles.
  virtual void shuffle(const Tiles& /*bag*/) {}

 protected:
  ~Dealer() = default;
};

/// The first part of a move. If it leaves the table empty, `end_round` is the second.
void take(State& state, Move move);
void end_round(State& state, Dealer& dealer);
/// All of `end_round` that comes before the deal.
void score_round(State& state);

}  // namespace offstage::games::azul
