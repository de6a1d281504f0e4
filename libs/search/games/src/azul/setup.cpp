#include <numeric>
#include <optional>
#include <string>

#include "azul/rules.hpp"

namespace offstage::games {
namespace {

using namespace azul;
using Setup = Azul::Setup;
using std::to_string;
/// What is wrong, if anything.
using Fault = std::optional<std::string>;

constexpr int max_score = 10'000;
constexpr int max_round = 1'000'000'000;

std::string at(const std::string& field, std::size_t index) {
  return field + "[" + to_string(index) + "]";
}

/// Its message starts with the path below the field, so no text is made for a sound setup.
Fault range_fault(int value, int least, int most) {
  if (value >= least && value <= most) return {};
  return " must be from " + to_string(least) + " to " + to_string(most) + ", not " +
         to_string(value);
}

template <class Items>
Fault range_fault(const Items& items, int least, int most) {
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (const Fault fault = range_fault(items[index], least, most)) return at("", index) + *fault;
  }
  return {};
}

Fault ranges_fault(const Setup& setup) {
  if (setup.bag.size() > std::size_t{colours} * tiles_per_colour) {
    return "bag holds " + to_string(setup.bag.size()) + " tiles, and the game has 100";
  }
  const std::array<std::pair<const char*, Fault>, 12> fields{{
      {"bag", range_fault(setup.bag, 0, colours - 1)},
      {"lid", range_fault(setup.lid, 0, tiles_per_colour)},
      {"factories", range_fault(setup.factories, 0, tiles_per_factory)},
      {"center", range_fault(setup.center, 0, tiles_per_colour)},
      {"walls", range_fault(setup.walls, 0, 1)},
      {"pl_color", range_fault(setup.pl_color, -1, colours - 1)},
      {"pl_count", range_fault(setup.pl_count, 0, rows)},
      {"floor", range_fault(setup.floor, 0, floor_slots)},
      {"scores", range_fault(setup.scores, 0, max_score)},
      {"current_player", range_fault(setup.current_player, 0, 1)},
      {"first_player", range_fault(setup.first_player, 0, 1)},
      {"round_index", range_fault(setup.round_index, 0, max_round)},
  }};
  for (const auto& [field, fault] : fields) {
    if (fault) return field + *fault;
  }
  return {};
}

Fault capacity_fault(const char* field, const auto& heaps, int capacity) {
  for (std::size_t index = 0; index < heaps.size(); ++index) {
    const int held = std::reduce(heaps[index].begin(), heaps[index].end());
    if (held > capacity) {
      return at(field, index) + " holds " + to_string(held) + " tiles, and has room for " +
             to_string(capacity);
    }
  }
  return {};
}

Fault lines_fault(const Setup& setup, int player) {
  for (int row = 0; row < rows; ++row) {
    const auto line = [&](const char* field) { return at(at(field, player), row); };
    const int colour = setup.pl_color[player][row];
    const int count = setup.pl_count[player][row];
    if (const Fault fault = range_fault(count, 0, row + 1)) return line("pl_count") + *fault;
    if ((colour < 0) != (count == 0)) {
      return line("pl_color") + " is " + to_string(colour) + " and " + line("pl_count") + " is " +
             to_string(count) + ", but a line's colour is -1 just when it is empty";
    }
    if (count > 0 && setup.walls[player][5 * row + column_of(row, colour)] != 0) {
      return line("pl_color") + " is " + std::string(colour_names[colour]) +
             ", which that row of " + at("walls", player) + " already has";
    }
  }
  return {};
}

Fault marker_fault(const Setup& setup) {
  const auto places =
      std::ranges::count(setup.floor_marker, true) + (setup.marker_in_center ? 1 : 0);
  if (places == 1) return {};
  return "marker_in_center and floor_marker put the marker in " + to_string(places) +
         " places, and it must be in one";
}

Tiles tiles_from(const std::array<int, 5>& counts) {
  Tiles tiles;
  std::ranges::copy(counts, tiles.begin());
  return tiles;
}

std::array<int, 5> counts_from(const Tiles& tiles) {
  std::array<int, 5> counts;
  std::ranges::copy(tiles, counts.begin());
  return counts;
}

Board board_from(const Setup& setup, int player) {
  Board board{};
  for (int place = 0; place < 25; ++place) board.wall |= setup.walls[player][place] << place;
  board.score = setup.scores[player];
  for (int row = 0; row < rows; ++row) {
    board.line_colour[row] = std::max(0, setup.pl_color[player][row]);
  }
  board.line_count = tiles_from(setup.pl_count[player]);
  board.floor = tiles_from(setup.floor[player]);
  board.floor_tiles = total(board.floor);
  board.has_marker = setup.floor_marker[player] ? 1 : 0;
  return board;
}

State state_from(const Setup& setup) {
  State state{.boards = {board_from(setup, 0), board_from(setup, 1)}};
  std::ranges::transform(setup.factories, state.sources.begin(), tiles_from);
  state.sources[centre] = tiles_from(setup.center);
  for (const Tiles& source : state.sources) state.on_table += total(source);
  for (const int colour : setup.bag) ++state.bag[colour];
  state.lid = tiles_from(setup.lid);
  state.round = setup.round_index;
  state.mover = setup.current_player;
  state.first_player = setup.first_player;
  if (setup.is_terminal) {
    state.phase = setup.exhausted ? State::Phase::exhausted : State::Phase::finished;
  }
  return state;
}

int count_everywhere(const State& state, int colour) {
  int count = state.bag[colour] + state.lid[colour];
  for (const Tiles& source : state.sources) count += source[colour];
  for (const Board& board : state.boards) {
    count += board.floor[colour] + std::popcount(board.wall & colour_cells(colour));
    for (int row = 0; row < rows; ++row) {
      if (std::cmp_equal(board.line_colour[row], colour)) count += board.line_count[row];
    }
  }
  return count;
}

/// For a setup whose numbers are in range.
Fault whole_game_fault(const Setup& setup) {
  const State state = state_from(setup);
  for (int colour = 0; colour < colours; ++colour) {
    const int count = count_everywhere(state, colour);
    if (count > tiles_per_colour) {
      return "bag, lid, factories, center, walls, pl_count and floor hold " + to_string(count) +
             " " + std::string(colour_names[colour]) + " tiles, and the game has 20";
    }
  }
  if (setup.exhausted && !setup.is_terminal) return "exhausted is true, but is_terminal is not";
  if (state.on_table == 0 && !setup.is_terminal) {
    return "factories and center are empty, but is_terminal is false";
  }
  return {};
}

}  // namespace

Result<Azul::State> Azul::from_setup(const Setup& setup) {
  Fault fault = ranges_fault(setup);
  if (!fault) fault = capacity_fault("factories", setup.factories, tiles_per_factory);
  if (!fault) fault = capacity_fault("floor", setup.floor, floor_slots);
  if (!fault) fault = lines_fault(setup, 0);
  if (!fault) fault = lines_fault(setup, 1);
  if (!fault) fault = marker_fault(setup);
  if (!fault) fault = whole_game_fault(setup);
  if (fault) return failure(ErrorCode::bad_payload, std::move(*fault));
  return state_from(setup);
}

Azul::Setup Azul::to_setup(const State& state) {
  Setup setup{
      .lid = counts_from(state.lid),
      .center = counts_from(state.sources[centre]),
      .marker_in_center = marker_in_centre(state),
      .current_player = state.mover,
      .first_player = state.first_player,
      .round_index = static_cast<int>(state.round),
      .is_terminal = state.phase != State::Phase::playing,
      .exhausted = state.phase == State::Phase::exhausted,
  };
  for (int colour = 0; colour < colours; ++colour) {
    setup.bag.insert(setup.bag.end(), state.bag[colour], colour);
  }
  std::ranges::transform(std::span(state.sources).first(factories), setup.factories.begin(),
                         counts_from);
  for (int player = 0; player < players; ++player) {
    const Board& board = state.boards[player];
    for (int place = 0; place < 25; ++place) {
      setup.walls[player][place] = static_cast<int>(board.wall >> place & 1);
    }
    for (int row = 0; row < rows; ++row) {
      if (board.line_count[row] > 0) setup.pl_color[player][row] = board.line_colour[row];
    }
    setup.pl_count[player] = counts_from(board.line_count);
    setup.floor[player] = counts_from(board.floor);
    setup.floor_marker[player] = board.has_marker != 0;
    setup.scores[player] = board.score;
  }
  return setup;
}

}  // namespace offstage::games
