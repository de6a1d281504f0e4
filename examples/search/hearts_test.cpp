#include "hearts.hpp"

#include <gtest/gtest.h>

#include <offstage/search/service.hpp>

namespace {

using namespace offstage;
using namespace offstage::search;

std::vector<Action> legal_in(const Hearts::State& state) {
  std::vector<Action> moves;
  Hearts::legal(state, moves);
  return moves;
}

Action any_move(const Hearts::State& state, Random& random) {
  const std::vector<Action> moves = legal_in(state);
  return moves[random.below(static_cast<int>(moves.size()))];
}

class HeartsSearch : public testing::Test {
 protected:
  Choice choose(const Hearts::State& state) {
    return searcher_.submit(Search<Hearts>{state, {.maxSims = 200, .seed = 1}}).get().value();
  }

 private:
  Service<Searcher<Hearts>> searcher_{threads(service<Searcher<Hearts>>(Settings{.memoryMiB = 8}))};
};

TEST_F(HeartsSearch, BeatsTwoRandomPlayers) {
  constexpr int games = 150;
  Random random(1);
  float sum = 0;
  for (int game = 0; game < games; ++game) {
    const int seat = game % Hearts::players;
    Hearts::State state = Hearts::start(random);
    while (!legal_in(state).empty()) {
      const bool searches = Hearts::mover(state) == seat;
      Hearts::apply(state, searches ? choose(state).action : any_move(state, random), random);
    }
    sum += Hearts::outcome(state, seat);
  }
  // A random player's mean is 0, give or take 0.06.
  EXPECT_GT(sum / games, 0.25);
}

TEST_F(HeartsSearch, DoesNotReadTheOtherHands) {
  Random random(2);
  const Hearts::State dealt = Hearts::start(random);
  Hearts::State swapped = dealt;
  std::swap(swapped.hand[1], swapped.hand[2]);
  EXPECT_EQ(choose(dealt).value, choose(swapped).value);
}

TEST(Hearts, EveryPositionIsASetupAndSoIsItsRedraw) {
  Random random(3);
  for (int game = 0; game < 100; ++game) {
    Hearts::State state = Hearts::start(random);
    while (!legal_in(state).empty()) {
      Hearts::State redrawn = state;
      Hearts::redraw(redrawn, random);
      ASSERT_TRUE(Hearts::from_setup(redrawn));
      ASSERT_EQ(redrawn.hand[Hearts::mover(state)], state.hand[Hearts::mover(state)]);
      Hearts::apply(state, any_move(state, random), random);
      ASSERT_TRUE(Hearts::from_setup(state));
    }
    ASSERT_EQ(Hearts::all(state.taken), Hearts::deck);
  }
}

TEST(Hearts, RefusesACardInTwoHandsAndAPlayOutOfTurn) {
  Random random(4);
  const Hearts::State dealt = Hearts::start(random);
  Hearts::State doubled = dealt;
  doubled.hand[1] = doubled.hand[0];
  EXPECT_FALSE(Hearts::from_setup(doubled));
  Hearts::State hasty = dealt;
  hasty.hand[1] ^= hasty.trick[1] = std::bit_floor(hasty.hand[1]);
  EXPECT_FALSE(Hearts::from_setup(hasty));
}

}  // namespace
