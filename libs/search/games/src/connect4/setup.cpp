#include <bit>
#include <string>

#include "connect4/cells.hpp"
#include "offstage/games/connect4.hpp"
#include "paint.hpp"

namespace offstage::games {
namespace {

using namespace connect4;
using std::to_string;

std::unexpected<Error> refuse(const std::string& fault) {
  return failure(ErrorCode::bad_payload, "grid" + fault);
}

/// Whether one of the last player's stones is on top of its column, and in all of their fours.
bool has_last_move(const ConnectFour::State& state) {
  const Cells theirs = state.stones ^ state.mine;
  const Cells on_top = theirs & ~(state.stones >> 1);
  for (int column = 0; column < columns; ++column) {
    const Cells stone = on_top & column_cells(column);
    if (stone != 0 && !has_four(theirs ^ stone)) return true;
  }
  return false;
}

}  // namespace

Result<ConnectFour::State> ConnectFour::from_setup(const Setup& setup) {
  Cells firsts = 0;
  Cells stones = 0;
  for (int row = 0; row < rows; ++row) {
    const std::string& line = setup.grid[rows - 1 - row];
    const auto index = [row] { return "[" + to_string(rows - 1 - row) + "]"; };
    if (line.size() != columns || line.find_first_not_of("xo.") != std::string::npos) {
      return refuse(index() + R"( must be 7 characters, each "x", "o" or ".")");
    }
    for (int column = 0; column < columns; ++column) {
      if (line[column] == '.') continue;
      if ((playable(stones) & cell(column, row)) == 0) {
        return refuse(index() + "[" + to_string(column) + "] is a stone with nothing under it");
      }
      stones |= cell(column, row);
      if (line[column] == 'x') firsts |= cell(column, row);
    }
  }
  const int xs = std::popcount(firsts);
  const int os = std::popcount(stones) - xs;
  if (xs != os && xs != os + 1) {
    return refuse(" has " + to_string(xs) + " x and " + to_string(os) +
                  " o, but x moves first and they take turns");
  }
  const State state{.mine = xs == os ? firsts : stones ^ firsts, .stones = stones};
  if (has_four(state.mine) || (has_four(stones ^ state.mine) && !has_last_move(state))) {
    return refuse(" has a stone that was played after four in a row had ended the game");
  }
  return state;
}

ConnectFour::Setup ConnectFour::to_setup(const State& state) {
  const Cells firsts = mover(state) == 0 ? state.mine : state.stones ^ state.mine;
  Setup setup;
  for (int row = 0; row < rows; ++row) {
    std::string& line = setup.grid[rows - 1 - row];
    line.assign(columns, '.');
    for (int column = 0; column < columns; ++column) {
      const Cells here = cell(column, row);
      if ((state.stones & here) != 0) line[column] = (firsts & here) != 0 ? 'x' : 'o';
    }
  }
  return setup;
}

std::string ConnectFour::describe(const State& /*state*/, search::Action column) {
  return "played column " + notation(column);
}

std::string ConnectFour::notation(search::Action column) { return to_string(column + 1); }

std::string ConnectFour::board(const State& state) {
  const std::string x = paint("1;31", "X");
  const std::string o = paint("1;33", "O");
  std::string text = "Player 1 is " + x + ", player 2 is " + o + "\n";
  for (const std::string& line : to_setup(state).grid) {
    text += "|";
    for (const char mark : line) text += " " + (mark == 'x' ? x : mark == 'o' ? o : ".");
    text += " |\n";
  }
  return text + "  1 2 3 4 5 6 7\n";
}

}  // namespace offstage::games
