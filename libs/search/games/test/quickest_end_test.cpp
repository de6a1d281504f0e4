// In a decided position the search wins as soon as it can, and loses as late as it can.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "offstage/games/connect4.hpp"
#include "playing.hpp"

namespace offstage::games {
namespace {

/// With an evaluator that is sure of itself, and often overlooks the winning move.
struct StubbornConnectFour : ConnectFour {
  static void evaluate(const State& state, search::Guess& guess) {
    Random random(state.stones);
    for (float& logit : guess.logits) logit = static_cast<float>(random.below(6));
  }
};

ConnectFour::State played(ConnectFour::State state, Action column) {
  Random unused(0);
  ConnectFour::apply(state, column, unused);
  return state;
}

/// By brute force, to so many moves. The nearer the mover's win, the further above 0.
int score_within(const ConnectFour::State& state, int moves) {
  const std::vector<Action> legal = legal_in<ConnectFour>(state);
  if (legal.empty()) return ConnectFour::outcome(state, 0) == 0 ? 0 : -1 - moves;
  int best = moves == 0 ? 0 : -100;
  for (std::size_t i = 0; i < legal.size() && moves > 0 && best < moves; ++i) {
    best = std::max(best, -score_within(played(state, legal[i]), moves - 1));
  }
  return best;
}

/// Those of some random games that end within five moves under best play.
std::vector<ConnectFour::State> decided_positions() {
  std::vector<ConnectFour::State> decided;
  Random random(1);
  for (int game = 0; game < 12; ++game) {
    for (ConnectFour::State state{}; legal_in<ConnectFour>(state).size() > 1;
         state = played(state, any_move<ConnectFour>(state, random))) {
      if (score_within(state, 5) != 0) decided.push_back(state);
    }
  }
  return decided;
}

TEST(DecidedPosition, IsWonSoonestAndLostLatest) {
  BuiltinPlayer<StubbornConnectFour> player;
  int won = 0;
  int lost = 0;
  for (const ConnectFour::State& state : decided_positions()) {
    SCOPED_TRACE(ConnectFour::board(state));
    const search::Choice choice = player.search(state, 20'000);
    // The evaluator may hide the win altogether.
    if (std::abs(choice.value) != 1) continue;
    const int best = score_within(state, 5);
    ++(best > 0 ? won : lost);
    EXPECT_EQ(-score_within(played(state, choice.action), 4), best);
    EXPECT_EQ(-score_within(played(state, player.analyze(state, 20'000).best.value()), 4), best);
  }
  EXPECT_GT(won, 50);
  EXPECT_GT(lost, 10);
}

TEST(DecidedPosition, StaysWonWhenLaterSearchesHaveNoTime) {
  BuiltinPlayer<StubbornConnectFour> player;
  for (const ConnectFour::State& state : decided_positions()) {
    const search::Choice choice = player.search(state, 20'000);
    if (choice.value != 1) continue;
    const ConnectFour::State next = played(state, choice.action);
    for (const Action reply : legal_in<ConnectFour>(next)) {
      const ConnectFour::State later = played(next, reply);
      if (legal_in<ConnectFour>(later).size() < 2) continue;
      EXPECT_EQ(player.search_on(later, 1).value, 1) << ConnectFour::board(later);
    }
  }
}

}  // namespace
}  // namespace offstage::games
