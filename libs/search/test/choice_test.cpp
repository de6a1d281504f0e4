#include "choice.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "portable_math.hpp"
#include "toy_games.hpp"

namespace offstage::search::detail {
namespace {

RootMove open(std::uint32_t visits, float q, float margin = 0) {
  return {{.visits = visits, .q = q}, margin};
}

RootMove proven(float q, std::uint32_t distance, float margin = 0) {
  return {{.visits = 1, .q = q, .proven = true}, margin, distance};
}

std::ptrdiff_t chosen(const std::vector<RootMove>& moves,
                      const ChoiceRules& choice_rules = {standard_tuning}, std::uint64_t seed = 0) {
  Random random(seed);
  return &choose(moves, choice_rules, random) - moves.data();
}

TEST(Choice, TakesTheSoonestWinAndTheLatestLoss) {
  EXPECT_EQ(chosen({open(900, 0.99F), proven(1, 9), proven(1, 3)}), 2);
  EXPECT_EQ(chosen({proven(-1, 2), proven(-1, 8), proven(-1, 4)}), 1);
}

TEST(Choice, PrefersAnyHopeToAProvenLoss) {
  RootMove refuted = proven(-1, 5);
  refuted.visits = 900;
  EXPECT_EQ(chosen({refuted, open(3, -1)}), 1);
  EXPECT_EQ(chosen({refuted, open(0, 0)}), 1);
}

TEST(Choice, WeighsAProvenDrawAgainstTheRest) {
  EXPECT_EQ(chosen({proven(0, 5), open(900, -0.1F)}), 0);
  EXPECT_EQ(chosen({proven(0, 5), open(900, 0.1F)}), 1);
}

TEST(Choice, PrefersAClearlyBetterMoveToOneWithMoreVisits) {
  EXPECT_EQ(chosen({open(500, 0.1F), open(300, 0.5F)}), 1);
  EXPECT_EQ(chosen({open(500, 0.1F), open(100, 0.2F)}), 0);
  EXPECT_EQ(chosen({open(500, 0.1F), open(49, 1)}), 0);
  EXPECT_EQ(chosen({open(500, 0.1F), open(300, 0.5F)}, {reference_tuning}), 0);
}

TEST(Choice, LetsTheMarginDecideOnlyBetweenMovesThatAreAsGood) {
  const std::vector moves{open(500, 0.5F, 0.1F), open(60, 0.48F, 0.3F), open(400, 0.46F, 0.9F),
                          open(49, 0.6F, 0.9F)};
  EXPECT_EQ(chosen(moves, {reference_tuning, true}), 1);
  EXPECT_EQ(chosen(moves, {reference_tuning, false}), 0);
}

TEST(Choice, DrawsByVisitsInAStalledGame) {
  std::array<int, 4> counts{};
  for (std::uint64_t seed = 0; seed < 4'000; ++seed) {
    ++counts[chosen({open(30, 0), open(0, 0), proven(-1, 2), open(10, 0)},
                    {standard_tuning, false, true}, seed)];
  }
  EXPECT_NEAR(counts[0], 3'000, 100);
  EXPECT_EQ(counts[0] + counts[3], 4'000);
}

TEST(Margins, OfFinishedGamesAreOnTheNetsScaleButInTheReference) {
  using toys::Maze;
  const toys::Trail last_move{.sums = {0, 3}, .left = 1};
  for (const Tuning* tuning : {&standard_tuning, &reference_tuning}) {
    Tree tree(rules_of<Maze>, *tuning, 1 << 22);
    tree.set_root(Position::from_setup(rules_of<Maze>, &last_move).value(), {.grades_moves = true});
    Flight flight;
    tree.gather(flight, {1, 1});
    Leaf& root = flight.batch.leaves()[0];
    root.priors.assign(root.legal.size(), 0.125F);
    tree.back_up(flight);
    tree.gather(flight, {8, 8});

    const RootMove move = std::ranges::max(tree.root_moves(), {}, &RootMove::margin);
    toys::Trail over = last_move;
    Random unused(0);
    Maze::apply(over, move.action, unused);
    const auto lead = static_cast<float>(Maze::lead(over, 0));
    ASSERT_GT(lead, 0);
    EXPECT_NEAR(move.margin, tuning->is_extended ? std::tanh(lead / 20) : lead, 1e-5);
  }
}

TEST(PortableMath, AgreesWithTheLibrary) {
  for (int step = 0; step < 8'000; ++step) {
    const float x = static_cast<float>(step) / -100;
    EXPECT_NEAR(exp_below_zero(x) / std::exp(static_cast<double>(x)), 1, 3e-7) << x;
    EXPECT_NEAR(portable_tanh(x + 5), std::tanh(x + 5), 1e-6) << x;
  }
}

TEST(Option, KeepsItsMoveAndSortsByPriorThenByLowerId) {
  for (const float prior : {1.0F, 0.3F, 1e-3F, 1e-8F}) {
    const Option option(max_actions - 1, prior);
    EXPECT_EQ(option.action(), max_actions - 1);
    EXPECT_NEAR(option.prior() / prior, 1, 1.0 / 4'096);
    EXPECT_GT(Option(7, prior), Option(8, prior));
    EXPECT_GT(Option(8, prior), Option(7, prior * 0.999F));
  }
  EXPECT_GT(Option(0, 0).prior(), 0);
}

}  // namespace
}  // namespace offstage::search::detail
