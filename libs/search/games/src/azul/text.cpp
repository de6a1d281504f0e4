#include <string>

#include "azul/rules.hpp"
#include "paint.hpp"

namespace offstage::games {
namespace {

using namespace azul;
using std::to_string;

constexpr std::string_view letters = "byrkt";
constexpr std::string_view capitals = "BYRKT";
constexpr auto styles = std::to_array<std::string_view>(
    {"97;48;5;26", "30;48;5;220", "97;48;5;160", "97;48;5;238", "30;48;5;44"});
/// Of one player's half of a line.
constexpr int half_width = 32;

std::string tile(int colour) { return paint(styles[colour], capitals.substr(colour, 1)) + " "; }

std::string repeat(const std::string& text, int count) {
  std::string all;
  for (; count > 0; --count) all += text;
  return all;
}

std::string heap(const Tiles& tiles) {
  std::string text;
  for (int colour = 0; colour < colours; ++colour) text += repeat(tile(colour), tiles[colour]);
  return text;
}

std::string table(const State& state) {
  std::string text;
  for (int factory = 0; factory < factories; ++factory) {
    const Tiles& tiles = state.sources[factory];
    text += to_string(factory + 1) + ": " + heap(tiles) +
            repeat("- ", tiles_per_factory - total(tiles)) + "  ";
  }
  return text + "\nc: " + heap(state.sources[centre]) + (marker_in_centre(state) ? "*" : "") + "\n";
}

std::string padded(std::string text) {
  text.resize(half_width, ' ');
  return text;
}

std::string line_and_wall(const Board& board, int row) {
  std::string text = to_string(row + 1) + ": " + repeat("  ", rows - 1 - row) +
                     repeat(". ", room_on(board, row)) +
                     repeat(tile(board.line_colour[row]), board.line_count[row]) + "| ";
  for (int column = 0; column < colours; ++column) {
    const int colour = (column + colours - row) % colours;
    const bool is_tiled = (board.wall & cell(row, column)) != 0;
    text += is_tiled ? tile(colour) : paint("2", letters.substr(colour, 1)) + " ";
  }
  return text + repeat(" ", half_width - 25);
}

std::string floor_of(const Board& board) {
  const int cost = floor_costs[occupancy(board)];
  const std::string tail = repeat(". ", floor_slots - occupancy(board)) +
                           (cost > 0 ? " -" + to_string(cost) : std::string());
  const int used = 3 + 2 * (board.has_marker + board.floor_tiles);
  return "f: " + repeat("* ", board.has_marker) + heap(board.floor) +
         padded(tail).substr(0, half_width - used);
}

}  // namespace

std::string Azul::describe(const State& state, search::Action action) {
  const Move move(action);
  const int taken = state.sources[move.source][move.colour];
  const int spilt = taken - room_on(state.boards[state.mover], move.row);
  std::string text = "took " + to_string(taken) + " " + std::string(colour_names[move.colour]);
  text +=
      move.source == centre ? " from the center" : " from factory " + to_string(move.source + 1);
  text += move.row == floor_line ? " → the floor line" : " → row " + to_string(move.row + 1);
  if (move.row != floor_line && spilt > 0) text += " (" + to_string(spilt) + " to the floor)";
  if (move.source == centre && marker_in_centre(state)) text += " + first-player marker";
  return text;
}

std::string Azul::notation(search::Action action) {
  const Move move(action);
  return {"12345c"[move.source], letters[move.colour], "12345f"[move.row]};
}

std::string Azul::board(const State& state) {
  std::string text = "Round " + to_string(state.round + 1) + "\n";
  if (state.phase == State::Phase::playing) text += table(state);
  text += "\n";
  for (int player = 0; player < players; ++player) {
    text += padded("Player " + to_string(player + 1) + ", score " +
                   to_string(state.boards[player].score));
  }
  for (int row = 0; row < rows; ++row) {
    text += "\n" + line_and_wall(state.boards[0], row) + line_and_wall(state.boards[1], row);
  }
  return text + "\n" + floor_of(state.boards[0]) + floor_of(state.boards[1]) + "\n";
}

}  // namespace offstage::games
