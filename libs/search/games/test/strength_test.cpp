// How well the games play with their own evaluators.

#include <gtest/gtest.h>

#include <fstream>
#include <iostream>

#include "azul/rules.hpp"
#include "offstage/games/connect4.hpp"
#include "playing.hpp"
#include "shared_data.hpp"

namespace offstage::games {
namespace {

TEST(ConnectFourStrength, ThrowsAwayAtMostOneWonPositionInFifty) {
  const auto path = search::shared_data_path("connect4/connect4_suite.json");
  if (!exists(path)) GTEST_SKIP() << "no " << path;
  const nlohmann::json suite = nlohmann::json::parse(std::ifstream(path));
  BuiltinPlayer<ConnectFour> player;
  int won = 0;
  int blunders = 0;
  int optimal = 0;
  for (const nlohmann::json& position : suite["positions"]) {
    const Action action = player.search({position["key"][0], position["key"][1]}, 20'000).action;
    const bool is_optimal = position["values"].at(std::to_string(action)) == position["value"];
    optimal += is_optimal ? 1 : 0;
    if (position["value"] != 1) continue;
    ++won;
    blunders += is_optimal ? 0 : 1;
  }
  std::cout << blunders << " blunders in " << won << " won positions; " << optimal << " of "
            << suite["positions"].size() << " moves are optimal\n";
  EXPECT_EQ(won, 541);
  EXPECT_LE(blunders, won / 50);
}

/// The move that would score the most if the round ended with it, and then fills the most places.
Action greedy_move(const Azul::State& state, Random& /*random*/) {
  const auto gain = [&](Action action) {
    Azul::State next = state;
    azul::Board& board = next.boards[state.mover];
    board.score += 100;  // So that no loss is clamped away.
    azul::take(next, azul::Move(action));
    const int lined = azul::total(board.line_count);
    azul::score_round(next);
    return std::pair(board.score, lined);
  };
  return std::ranges::max(legal_in<Azul>(state), {}, gain);
}

/// Of the first player, who changes seats with each game.
template <class Ours, class Theirs>
float score_of(Ours ours, Theirs theirs, int games) {
  Random random(1);
  float sum = 0;
  for (int game = 0; game < games; ++game) {
    Azul::State state = Azul::start(random);
    while (state.phase == Azul::State::Phase::playing && !Azul::stalled(state)) {
      const bool is_ours = Azul::mover(state) == game % 2;
      Azul::apply(state, is_ours ? ours(state, random) : theirs(state, random), random);
    }
    sum += (Azul::outcome(state, game % 2) + 1) / 2;
  }
  std::cout << "scored " << sum << " of " << games << "\n";
  return sum / static_cast<float>(games);
}

TEST(AzulStrength, TheEvaluatorAloneBeatsRandomAndGreedyPlay) {
  BuiltinPlayer<Azul> player;
  const auto hunch = [&](const Azul::State& state, Random&) { return player.policy(state).action; };
  EXPECT_GT(score_of(greedy_move, any_move<Azul>, 50), 0.9) << "greedy play is no straw man";
  EXPECT_GT(score_of(hunch, any_move<Azul>, 50), 0.95);
  EXPECT_GT(score_of(hunch, greedy_move, 200), 0.7);
}

TEST(AzulStrength, ASearchBeatsTheEvaluatorAlone) {
  BuiltinPlayer<Azul> player;
  const auto hunch = [&](const Azul::State& state, Random&) { return player.policy(state).action; };
  const auto searched = [&](const Azul::State& state, Random&) {
    return player.search(state, 200).action;
  };
  EXPECT_GT(score_of(searched, hunch, 40), 0.65);
}

}  // namespace
}  // namespace offstage::games
