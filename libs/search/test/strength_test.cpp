// Whether the search finds what is known to be right.

#include <gtest/gtest.h>

#include <map>

#include "maze_net.hpp"

namespace toys {
namespace {

/// Each player's outcome when every mover takes the best for itself, or of equals the first.
std::vector<float> solve(const Position& position,
                         std::map<std::uint64_t, std::vector<float>>& known) {
  if (const auto found = known.find(position.key()); found != known.end()) return found->second;
  std::vector<float> best;
  Random unused(0);
  for (const Action action : position.legal()) {
    Position next = position;
    next.apply(action, unused);
    const auto values = solve(next, known);
    if (best.empty() || values[position.mover()] > best[position.mover()]) best = values;
  }
  for (auto player = std::ssize(best); player < position.rules().players; ++player) {
    best.push_back(position.outcome(static_cast<int>(player)));
  }
  return known[position.key()] = best;
}

/// Along random games, with the tree and the cache kept.
void expect_perfect_grades(const Position& start, int threads) {
  Table table(start.rules(), {.threads = threads});
  std::map<std::uint64_t, std::vector<float>> known;
  Random random(threads);
  for (int game = 0; game < 10; ++game) {
    for (Position position = start; position.legal().size() > 1;) {
      const Analysis analysis = *table.analyze(position, {});
      for (const Move& move : analysis.moves) {
        Position next = position;
        next.apply(move.action, random);
        EXPECT_TRUE(move.proven);
        EXPECT_EQ(move.q, solve(next, known)[position.mover()]);
      }
      EXPECT_EQ(table.search(position, {})->value, solve(position, known)[position.mover()]);
      const auto legal = position.legal();
      position.apply(legal[random.below(static_cast<int>(legal.size()))], random);
    }
  }
}

TEST(Proofs, AgreeWithMinimax) { expect_perfect_grades(position_of<TicTacToe>(), 1); }
TEST(Proofs, AgreeOnSeveralThreads) { expect_perfect_grades(position_of<TicTacToe>(), 4); }
TEST(Proofs, FollowRepeatedTurns) { expect_perfect_grades(position_of<Race<2>>({.left = 30}), 1); }

TEST(Proofs, GiveEachOfThreePlayersItsOwnValue) {
  Table table(rules_of<Race<3>>);
  for (int mover = 0; mover < 3; ++mover) {
    // Two and then three take all five. Any other move leaves the next player a win.
    const Analysis analysis = *table.analyze(position_of<Race<3>>({5, mover}), {});
    EXPECT_EQ(analysis.best, 1);
    EXPECT_EQ(analysis.moves[0].q, -1);
    EXPECT_EQ(analysis.moves[1].q, 1);
    EXPECT_EQ(analysis.moves[2].q, -1);
  }
}

TEST(Proofs, EndASearchEarly) {
  Table table(rules_of<TicTacToe>);
  const Choice choice = *table.search(position_of<TicTacToe>({{0003, 0030}}), {.budgetS = 3'600});
  EXPECT_EQ(choice.action, 2);
  EXPECT_EQ(choice.value, 1);
  EXPECT_LT(choice.work.sims, 100);
  EXPECT_GT(choice.work.provenSims, 0);
}

TEST(Proofs, WithAMarginNetTheWidestWinIsPlayed) {
  Table table;
  ASSERT_TRUE(table.init({"margin"}));
  for (std::uint32_t game = 0; game < 20; ++game) {
    const Trail trail{.sums = {game * 7'919, game}, .left = 1};
    const auto lead_after = [&](Action way) {
      Trail after = trail;
      Random unused(0);
      Maze::apply(after, way, unused);
      return Maze::lead(after, 0);
    };
    const Position position = position_of<Maze>(trail);
    EXPECT_EQ(lead_after(table.search(position, {})->action),
              lead_after(std::ranges::max(position.legal(), {}, lead_after)));
  }
}

TEST(Chance, ComesWithItsTrueOddsAndIsNeverProven) {
  Table table(rules_of<Bet>);
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const Analysis analysis = *table.analyze(position_of<Bet>(), {.maxSims = 20'000, .seed = seed});
    EXPECT_EQ(analysis.best, 1);
    EXPECT_TRUE(analysis.moves[0].proven);
    EXPECT_FALSE(analysis.moves[1].proven);
    EXPECT_NEAR(analysis.moves[1].q, 1 / 3.0, 0.015);
    EXPECT_NEAR(analysis.moves[2].q, 0.25, 0.07);
  }
}

TEST(Chance, WidensAsVisitsGrow) {
  Table table(rules_of<Bet>);
  const auto nodes = [&](std::uint32_t sims) {
    return finish(table.session.rate(position_of<Bet>(), 2, {.maxSims = sims, .seed = 1},
                                     table.listener))
        ->analysis.work.nodes;
  };
  EXPECT_GT(nodes(20'000), 4 * nodes(200));
  EXPECT_LT(nodes(20'000), 300);
}

TEST(Secrets, AreNotSeen) {
  Table table(rules_of<Shells>);
  const Limits limits{.maxSims = 2'000, .seed = 3};
  const Choice first = *table.search(position_of<Shells>({.pea = 0}), limits);
  EXPECT_EQ(first.action, Shells::pass);
  EXPECT_NEAR(first.moves[0].q, -1 / 3.0, 0.15);
  for (const int pea : {1, 2}) {
    const Choice choice = *table.search(position_of<Shells>({.pea = pea}), limits);
    EXPECT_EQ(visits_of(choice.moves), visits_of(first.moves));
    EXPECT_EQ(finish(table.session.policy(position_of<Shells>({.pea = pea})))->value,
              finish(table.session.policy(position_of<Shells>({.pea = 0})))->value);
  }
}

struct Circle : Plain<Wager> {
  static constexpr std::string_view name = "circle";
  static constexpr int players = 2;
  static constexpr int actions = 2;
  static void legal(const State& state, std::vector<Action>& moves) {
    moves = state.prize < 0 ? std::vector{0, 1} : std::vector{0};
  }
  static void apply(State& state, Action way, Random& /*random*/) {
    state = {way, 1 - state.mover};
  }
  static float outcome(const State& /*state*/, int /*player*/) { return 0; }
};

TEST(Search, EndsInAGameThatNeverDoes) {
  Table table(rules_of<Circle>);
  const Choice choice = *table.search(position_of<Circle>(), {.maxSims = 3'000});
  EXPECT_EQ(choice.work.sims, 3'000);
  EXPECT_LT(choice.work.nodes, 1'100);
}

}  // namespace
}  // namespace toys
