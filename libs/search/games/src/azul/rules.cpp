#include "azul/rules.hpp"

#include <utility>

namespace offstage::games {
namespace azul {
namespace {

/// The search takes any use of Random for a chance move, so a draw with one result makes none.
class RandomDealer final : public Dealer {
 public:
  explicit RandomDealer(search::Random& random) : random_(random) {}

  Tiles draw(Tiles bag, int count) override {
    int left = total(bag);
    if (left == count) return bag;
    const bool is_open = std::cmp_less(std::ranges::max(bag), left);
    Tiles drawn{};
    for (; count > 0; --count, --left) {
      const int place = is_open ? random_.below(left) : 0;
      int colour = 0;
      for (int k = 0, passed = 0; k < colours - 1; ++k) {
        passed += bag[k];
        colour += place >= passed ? 1 : 0;
      }
      --bag[colour];
      ++drawn[colour];
    }
    return drawn;
  }

 private:
  search::Random& random_;
};

void deal(State& state, Dealer& dealer) {
  for (int factory = 0; factory < factories; ++factory) {
    for (int needed = tiles_per_factory; needed > 0;) {
      if (total(state.bag) == 0) {
        if (total(state.lid) == 0) return;
        pour(state.lid, state.bag);
        dealer.shuffle(state.bag);
      }
      const int count = std::min(needed, total(state.bag));
      Tiles drawn = dealer.draw(state.bag, count);
      for (int colour = 0; colour < colours; ++colour) state.bag[colour] -= drawn[colour];
      pour(drawn, state.sources[factory]);
      state.on_table += count;
      needed -= count;
    }
  }
}

void tile_wall(Board& board, Tiles& lid) {
  int points = -floor_costs[occupancy(board)];
  for (int row = 0; row < rows; ++row) {
    if (room_on(board, row) > 0) continue;
    const int colour = std::exchange(board.line_colour[row], 0);
    board.line_count[row] = 0;
    points += points_for(board.wall, row, column_of(row, colour));
    board.wall |= cell_of(row, colour);
    lid[colour] += row;
  }
  board.score = std::max(0, board.score + points);
  pour(board.floor, lid);
  board.floor_tiles = 0;
  board.has_marker = 0;
}

void end_game(State& state, State::Phase phase) {
  state.phase = phase;
  for (Board& board : state.boards) board.score += final_bonus(sets_on(board.wall));
}

/// The destinations for each set of open rows, so that listing moves needs no branch.
struct Destinations {
  std::array<search::Action, 8> ids{};
  int count = 0;
};
constexpr auto destinations = [] {
  std::array<Destinations, 1 << rows> table{};
  for (unsigned open = 0; open < table.size(); ++open) {
    for (int row = 0; row <= floor_line; ++row) {
      if (row == floor_line || (open >> row & 1) != 0) table[open].ids[table[open].count++] = row;
    }
  }
  return table;
}();

}  // namespace

void take(State& state, Move move) {
  Board& board = state.boards[state.mover];
  const int taken = std::exchange(state.sources[move.source][move.colour], 0);
  if (move.source != centre) {
    pour(state.sources[move.source], state.sources[centre]);
  } else if (marker_in_centre(state)) {
    board.has_marker = 1;
  }
  const int lined = std::min(taken, room_on(board, move.row));
  if (lined > 0) {
    board.line_colour[move.row] = move.colour;
    board.line_count[move.row] += lined;
  }
  const int dropped = std::min(taken - lined, floor_slots - occupancy(board));
  board.floor[move.colour] += dropped;
  board.floor_tiles += dropped;
  state.lid[move.colour] += taken - lined - dropped;
  state.on_table -= taken;
  state.mover ^= 1;
}

void score_round(State& state) {
  if (!marker_in_centre(state)) state.mover = state.boards[1].has_marker;
  state.first_player = state.mover;
  for (Board& board : state.boards) tile_wall(board, state.lid);
  if (sets_on(state.boards[0].wall).rows + sets_on(state.boards[1].wall).rows > 0) {
    end_game(state, State::Phase::finished);
  }
}

void end_round(State& state, Dealer& dealer) {
  score_round(state);
  if (state.phase != State::Phase::playing) return;
  ++state.round;
  deal(state, dealer);
  if (state.on_table == 0) end_game(state, State::Phase::exhausted);
}

}  // namespace azul

using namespace azul;

Azul::State Azul::start(search::Random& random) {
  State state{};
  state.bag.fill(tiles_per_colour);
  RandomDealer dealer(random);
  deal(state, dealer);
  return state;
}

void Azul::legal(const State& state, std::vector<search::Action>& moves) {
  if (state.phase != State::Phase::playing) return;
  std::array<const Destinations*, colours> open;
  for (int colour = 0; colour < colours; ++colour) {
    open[colour] = &destinations[open_rows(state.boards[state.mover], colour)];
  }
  // Every take is written down, and kept only if its tiles are there.
  std::array<search::Action, actions + 8> found;
  search::Action* end = found.data();
  for (int source = 0; source <= centre; ++source) {
    for (int colour = 0; colour < colours; ++colour) {
      const Destinations to = *open[colour];
      for (int k = 0; k < 8; ++k) end[k] = 30 * source + 6 * colour + to.ids[k];
      end += std::min<int>(state.sources[source][colour], 1) * std::ptrdiff_t{to.count};
    }
  }
  moves.assign(found.data(), end);
}

void Azul::apply(State& state, search::Action action, search::Random& random) {
  take(state, Move(action));
  if (state.on_table > 0) return;
  RandomDealer dealer(random);
  end_round(state, dealer);
}

int Azul::lead(const State& over, int player) {
  return over.boards[player].score - over.boards[1 - player].score;
}

float Azul::outcome(const State& over, int player) {
  int ahead = lead(over, player);
  if (ahead == 0) {
    ahead = sets_on(over.boards[player].wall).rows - sets_on(over.boards[1 - player].wall).rows;
  }
  return static_cast<float>(std::clamp(ahead, -1, 1));
}

}  // namespace offstage::games
