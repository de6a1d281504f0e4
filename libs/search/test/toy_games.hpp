#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "offstage/search/game.hpp"

/// Small games whose best play is known.
namespace toys {

using offstage::Result;
using offstage::search::Action;
using offstage::search::Random;

/// What a game needs when any State will do as a setup.
template <class S>
struct Plain {
  using State = S;
  using Setup = S;
  static State start(Random& /*random*/) { return {}; }
  static int mover(const State& state) { return state.mover; }
  static Result<State> from_setup(const Setup& setup) {
    if (setup.mover < 0) return offstage::failure("mover is negative");
    return setup;
  }
  static Setup to_setup(const State& state) { return state; }
};

struct Grid {
  /// A bit for each cell.
  std::array<int, 2> marks{};
  int mover = 0;
};

struct TicTacToe : Plain<Grid> {
  static constexpr std::string_view name = "tictactoe";
  static constexpr int players = 2;
  static constexpr int actions = 9;

  static bool has_line(int marks) {
    for (const int line : {0007, 0070, 0700, 0111, 0222, 0444, 0421, 0124}) {
      if ((marks & line) == line) return true;
    }
    return false;
  }
  static void legal(const State& state, std::vector<Action>& moves) {
    if (has_line(state.marks[1 - state.mover])) return;
    for (Action cell = 0; cell < 9; ++cell) {
      if (((state.marks[0] | state.marks[1]) >> cell & 1) == 0) moves.push_back(cell);
    }
  }
  static void apply(State& state, Action cell, Random& /*random*/) {
    state.marks[state.mover] |= 1 << cell;
    state.mover = 1 - state.mover;
  }
  static float outcome(const State& state, int player) {
    return static_cast<float>(has_line(state.marks[player]) - has_line(state.marks[1 - player]));
  }
};

struct Heap {
  int left = 12;
  int mover = 0;
  int taker = 0;
};

/// Take one, two or three. Whoever takes two moves again, and whoever takes the last wins.
template <int Players>
struct Race : Plain<Heap> {
  static constexpr std::string_view name = "race";
  static constexpr int players = Players;
  static constexpr int actions = 3;

  static void legal(const State& state, std::vector<Action>& moves) {
    for (Action less = 0; less < std::min(state.left, 3); ++less) moves.push_back(less);
  }
  static void apply(State& state, Action less, Random& /*random*/) {
    state.left -= less + 1;
    state.taker = state.mover;
    if (less != 1) state.mover = (state.mover + 1) % players;
  }
  static float outcome(const State& state, int player) { return player == state.taker ? 1 : -1; }
};

struct Wager {
  /// -1 until a bet is made.
  int prize = -1;
  int mover = 0;
};

/// One move: a sure 0.1; 1 on a five or six of one die; or an even spread from 0 to 0.5.
struct Bet : Plain<Wager> {
  static constexpr std::string_view name = "bet";
  static constexpr int players = 1;
  static constexpr int actions = 3;

  static void legal(const State& state, std::vector<Action>& moves) {
    if (state.prize < 0) moves = {0, 1, 2};
  }
  static void apply(State& state, Action bet, Random& random) {
    if (bet == 0) state.prize = 100'000;
    if (bet == 1) state.prize = random.below(6) >= 4 ? 1'000'000 : 0;
    if (bet == 2) state.prize = random.below(500'000);
  }
  static float outcome(const State& state, int /*player*/) {
    return static_cast<float>(state.prize) / 1e6F;
  }
};

struct Cups {
  int pea = 0;
  int pick = -1;
  int mover = 0;
};

/// Find the pea under one of three cups, or pass for a draw.
struct Shells : Plain<Cups> {
  static constexpr std::string_view name = "shells";
  static constexpr int players = 1;
  static constexpr int actions = 4;
  static constexpr Action pass = 3;

  static void legal(const State& state, std::vector<Action>& moves) {
    if (state.pick < 0) moves = {0, 1, 2, pass};
  }
  static void apply(State& state, Action pick, Random& /*random*/) { state.pick = pick; }
  static void redraw(State& state, Random& random) { state.pea = random.below(3); }
  static float outcome(const State& state, int /*player*/) {
    if (state.pick == pass) return 0;
    return state.pick == state.pea ? 1 : -1;
  }
};

struct Trail {
  /// Each player's moves so far, summed in a way that forgets their order.
  std::array<std::uint32_t, 2> sums{};
  int left = 1'000;
  int mover = 0;
};

/// A wide and deep game with transpositions. Its input is its state, for a made-up net.
struct Maze : Plain<Trail> {
  static constexpr std::string_view name = "maze";
  static constexpr int players = 2;
  static constexpr int actions = 8;
  static constexpr offstage::search::Tensors tensors{.shape = {1, 2}};
  static constexpr float lead_scale = 20;

  static void legal(const State& state, std::vector<Action>& moves) {
    for (Action way = 0; way < actions && state.left > 0; ++way) moves.push_back(way);
  }
  static void apply(State& state, Action way, Random& /*random*/) {
    state.sums[state.mover] += static_cast<std::uint32_t>(Random(way + state.left / 4 * 8).bits());
    state.mover = 1 - state.mover;
    --state.left;
  }
  static int lead(const State& state, int player) {
    return static_cast<int>(state.sums[player] % 41) -
           static_cast<int>(state.sums[1 - player] % 41);
  }
  static float outcome(const State& state, int player) {
    return static_cast<float>((lead(state, player) > 0) - (lead(state, player) < 0));
  }
  static void encode(const State& state, std::span<float> input) {
    input[0] = static_cast<float>(state.sums[state.mover] >> 8);
    input[1] = static_cast<float>(state.sums[1 - state.mover] >> 8);
  }
  static void evaluate(const State& state, offstage::search::Guess& guess) {
    Random random(state.sums[0] * std::uint64_t{3} + state.sums[1]);
    for (float& logit : guess.logits) logit = static_cast<float>(random.below(400)) / 100;
    guess.values[0] = static_cast<float>(random.below(101) - 50) / 100;
    guess.values[1] = -guess.values[0];
  }
};

}  // namespace toys
