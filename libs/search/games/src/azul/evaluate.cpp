#include <cmath>
#include <limits>

#include "azul/rules.hpp"
#include "azul/weights.hpp"

namespace offstage::games {
namespace {

using namespace azul;

/// A move's logit, for each point that it gains.
constexpr float logit_per_point = 0.9F;
/// The lead that is worth an expected outcome of 0.71: in any case, for each round to come, and for
/// each tile that the playout had to guess the fate of.
constexpr float spread_at_end = 2;
constexpr float spread_per_round = 3;
constexpr float spread_per_tile = 0.4F;

/// A wall, with its tiles counted.
struct Wall {
  explicit Wall(std::uint32_t tiled) : cells(tiled) {
    for (; tiled != 0; tiled &= tiled - 1) count(std::countr_zero(tiled));
  }

  void add(int row, int colour) {
    cells |= cell_of(row, colour);
    count(5 * row + column_of(row, colour));
  }

  void count(int place) {
    ++in_row[place / 5];
    ++in_column[place % 5];
    ++in_colour[(place - place / 5) % 5];
  }

  std::uint32_t cells;
  Tiles in_row{};
  Tiles in_column{};
  Tiles in_colour{};
};

/// What things are worth while a given number of rounds must still follow.
class Prices {
 public:
  explicit Prices(int rounds)
      : hope_(weights.horizon[rounds]),
        row_(by_tiles(weights.row, rounds, final_bonus({.rows = 1}))),
        column_(by_tiles(weights.column, rounds, final_bonus({.columns = 1}))),
        colour_(by_tiles(weights.colour, rounds, final_bonus({.colours = 1}))) {}

  float marker() const { return hope_ * weights.marker; }

  /// Of the points that a wall has yet to bring.
  float promise(const Wall& wall) const {
    float sum = 0;
    for (int k = 0; k < 5; ++k) {
      sum += row_[wall.in_row[k]] + column_[wall.in_column[k]] + colour_[wall.in_colour[k]];
      sum += hope_ * (weights.in_row[k] * static_cast<float>(wall.in_row[k]) +
                      weights.off_centre[std::abs(k - 2)] * static_cast<float>(wall.in_column[k]));
    }
    return sum;
  }

  /// What one more tile scores, and adds to that promise.
  float tile(const Wall& wall, int row, int colour) const {
    const int column = column_of(row, colour);
    const auto step = [](const ByTiles& worth, int tiles) {
      return worth[tiles + 1] - worth[tiles];
    };
    return static_cast<float>(points_for(wall.cells, row, column)) + step(row_, wall.in_row[row]) +
           step(column_, wall.in_column[column]) + step(colour_, wall.in_colour[colour]) +
           hope_ * (weights.in_row[row] + weights.off_centre[std::abs(column - 2)]);
  }

  /// Of a begun line, while the table has `supply` tiles of its colour.
  float line(float tile, int lacks, int supply) const {
    if (lacks <= 0) return tile;
    const float share =
        supply >= lacks ? weights.share_now[lacks - 1] : hope_ * weights.share_later[lacks - 1];
    return share * tile + hope_ * weights.clog[lacks - 1];
  }

 private:
  using ByTiles = std::array<float, 6>;

  static ByTiles by_tiles(const Weights::Set& set, int rounds, int bonus) {
    ByTiles worth{};
    for (int k = 0; k < 4; ++k) worth[k + 1] = set.tiles[k] * set.horizon[rounds];
    worth[5] = static_cast<float>(bonus);
    return worth;
  }

  float hope_;
  ByTiles row_;
  ByTiles column_;
  ByTiles colour_;
};

int fewest_rounds_left(const std::array<Wall, 2>& walls) {
  return 5 - std::max(std::ranges::max(walls[0].in_row), std::ranges::max(walls[1].in_row));
}

/// Plays the rest of a round, each move the one that gains its player the most at once.
class GreedyRound {
 public:
  explicit GreedyRound(const State& state)
      : state_(state),
        walls_{Wall(state.boards[0].wall), Wall(state.boards[1].wall)},
        prices_(std::max(0, fewest_rounds_left(walls_) - 1)) {
    for (int player = 0; player < 2; ++player) {
      for (int row = 0; row < rows; ++row) foresee_tile(player, row);
    }
    for (Tiles source : state.sources) pour(source, supply_);
  }

  /// Calls `report(action, gain)` for each legal move, and plays the best.
  void move(auto report) {
    float best_gain = std::numeric_limits<float>::lowest();
    search::Action best = 0;
    for (int colour = 0; colour < colours; ++colour) {
      if (supply_[colour] == 0) continue;
      rate_takes(colour, [&](search::Action action, float gain) {
        report(action, gain);
        best = gain > best_gain ? action : best;
        best_gain = std::max(best_gain, gain);
      });
    }
    const Move chosen(best);
    const int player = state_.mover;
    supply_[chosen.colour] -= state_.sources[chosen.source][chosen.colour];
    take(state_, chosen);
    if (chosen.row != floor_line) foresee_tile(player, chosen.row);
  }

  /// How many points player 0 is ahead by, counting what is to come, and over how many rounds.
  std::pair<float, int> finish() {
    while (state_.on_table > 0) move([](search::Action, float) {});
    score_round(state_);
    auto lead = static_cast<float>(Azul::lead(state_, 0));
    const int rounds = fewest_rounds_left(walls_);
    if (rounds == 0) return {lead + Azul::outcome(state_, 0) / 2, 0};
    const Prices prices(rounds);
    lead += promise(prices, 0) - promise(prices, 1);
    return {lead + (state_.mover == 0 ? prices.marker() : -prices.marker()), rounds};
  }

 private:
  void foresee_tile(int player, int row) {
    const Board& board = state_.boards[player];
    if (room_on(board, row) == 0) walls_[player].add(row, board.line_colour[row]);
  }

  float promise(const Prices& prices, int player) const {
    const Board& board = state_.boards[player];
    float sum = prices.promise(walls_[player]);
    for (int row = 0; row < rows; ++row) {
      if (board.line_count[row] == 0) continue;
      const float tile = prices.tile(walls_[player], row, board.line_colour[row]);
      sum += prices.line(tile, room_on(board, row), 0);
    }
    return sum;
  }

  /// For each tile of a colour that is kept from the other player.
  float denial(int colour) const {
    const Board& theirs = state_.boards[1 - state_.mover];
    const unsigned open = open_rows(theirs, colour);
    if (open == 0) return weights.tile_spared;
    for (unsigned left = open; left != 0; left &= left - 1) {
      if (theirs.line_count[std::countr_zero(left)] != 0) return weights.tile_denied;
    }
    return 0;
  }

  void rate_takes(int colour, auto report) const {
    const Board& board = state_.boards[state_.mover];
    struct Line {
      int row;
      int room;
      float tile;
      float before;
    };
    std::array<Line, rows> room_for_lines;
    std::size_t count = 0;
    for (unsigned open = open_rows(board, colour); open != 0; open &= open - 1) {
      const int row = std::countr_zero(open);
      const int room = room_on(board, row);
      const float tile = prices_.tile(walls_[state_.mover], row, colour);
      const float before = room > row ? 0 : prices_.line(tile, room, supply_[colour]);
      room_for_lines[count++] = {row, room, tile, before};
    }

    const float per_tile = weights.tile_taken + denial(colour);
    for (int source = 0; source <= centre; ++source) {
      const int taken = state_.sources[source][colour];
      if (taken == 0) continue;
      const int markers = source == centre && marker_in_centre(state_) ? 1 : 0;
      const float common = per_tile * static_cast<float>(taken) +
                           prices_.marker() * static_cast<float>(markers) +
                           (source == centre ? weights.from_centre : 0);
      const auto dropping = [&](int tiles) {
        const int after = std::min(occupancy(board) + markers + tiles, floor_slots);
        return common - weights.floor_cost *
                            static_cast<float>(floor_costs[after] - floor_costs[occupancy(board)]);
      };
      const search::Action first = 30 * source + 6 * colour;
      for (const Line& line : std::span(room_for_lines).first(count)) {
        const int lined = std::min(taken, line.room);
        const float after = prices_.line(line.tile, line.room - lined, supply_[colour] - taken);
        report(first + line.row, after - line.before + dropping(taken - lined));
      }
      report(first + floor_line, dropping(taken));
    }
  }

  State state_;
  /// With the tiles of full lines already in place.
  std::array<Wall, 2> walls_;
  Prices prices_;
  /// All that is on the table.
  Tiles supply_{};
};

}  // namespace

void Azul::evaluate(const State& state, search::Guess& guess) {
  GreedyRound round(state);
  std::array<float, actions> gains;
  round.move([&](search::Action action, float gain) { gains[action] = gain; });
  for (std::size_t index = 0; index < guess.legal.size(); ++index) {
    guess.logits[index] = logit_per_point * gains[guess.legal[index]];
  }

  const auto [lead, rounds] = round.finish();
  const float spread = spread_at_end + spread_per_round * static_cast<float>(rounds) +
                       spread_per_tile * static_cast<float>(state.on_table);
  guess.values[0] = lead / std::sqrt(lead * lead + spread * spread);
  guess.values[1] = -guess.values[0];
}

}  // namespace offstage::games
