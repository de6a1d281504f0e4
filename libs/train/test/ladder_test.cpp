#include <gmock/gmock.h>

#include "jobs.hpp"
#include "offstage/games/connect4.hpp"
#include "rating_round.hpp"
#include "tiny_games.hpp"

namespace offstage::train::detail {
namespace {

template <search::Game G>
double score_of(int sims, int other_sims) {
  const RatedGames request{std::string(G::name), {.sims = sims}, {.sims = other_sims}, 12};
  const Rated rated = training_pool<G>().template submit<RatedGamesOf<G>>(request).get().value();
  EXPECT_EQ(rated.games.size(), 24);
  return search::detail::standing_of(rated.games).score.value;
}

TEST(RatedGames, TheDeeperSearchWinsFromEitherSide) {
  EXPECT_GT(score_of<games::ConnectFour>(400, 2), 0.7);
  EXPECT_LT(score_of<games::ConnectFour>(2, 400), 0.3);
}

TEST(RatedGames, PlayersOfAPuzzleOrOfOneTeamAreComparedGameByGame) {
  EXPECT_GT(score_of<tiny::Lock>(400, 2), 0.9);
  EXPECT_GT(score_of<tiny::SharedLock>(400, 2), 0.9);
  EXPECT_LT(score_of<tiny::SharedLock>(2, 400), 0.1);
}

/// Concludes a rating round in which player a wins so many of every ten pairs, which take a second
/// each against the first rung.
Rating rate(Run& run, const NetBytes& best, const std::function<int(const RatedGames&)>& tenths_won,
            double seconds = 1e6) {
  RatingRound round(search::detail::rules_of<tiny::Nim>, run, untrained_net<tiny::Nim>(), best,
                    {160, seconds}, 1);
  std::array<int, 3> played{};
  while (const auto order = round.take_order()) {
    EXPECT_FALSE(round.is_over());
    Rated rated{.seconds = order->games.pairs * order->games.b.sims / 64.0};
    for (int pair = 0; pair < order->games.pairs; ++pair) {
      const int result = played[order->rival]++ % 10 < tenths_won(order->games) ? 1 : -1;
      rated.games.insert(rated.games.end(), 2, {.result = result});
    }
    round.record(order->rival, rated);
  }
  EXPECT_TRUE(round.is_over());
  return round.conclude(run);
}

TEST(RatingRound, ANetBecomesTheBestUnlessItLosesToIt) {
  detail::Run run;
  const NetBytes best = untrained_net<tiny::Nim>(2);
  EXPECT_TRUE(rate(run, {}, [](const RatedGames&) { return 1; }).became_best);
  EXPECT_TRUE(
      rate(run, best, [](const RatedGames& games) { return games.b.net ? 5 : 2; }).became_best);
  EXPECT_FALSE(
      rate(run, best, [](const RatedGames& games) { return games.b.net ? 4 : 6; }).became_best);
  EXPECT_EQ(best_rating(run), &run.ratings[1]);
}

TEST(RatingRound, ARungIsRatedAgainstTheOneBelowThoughTheNetSweepsThemBoth) {
  detail::Run run;
  const auto wins = [](const RatedGames& games) { return games.a.net ? 10 : 9; };
  rate(run, {}, wins);
  EXPECT_EQ(run.rungs.size(), 1);
  rate(run, {}, wins);
  EXPECT_THAT(run.rungs, testing::ElementsAre(0, testing::DoubleNear(381.7, 0.1)));
}

TEST(RatingRound, ANetPlaysTheNearestRungThatThereIsTimeFor) {
  const auto elo = [](double before, double seconds) {
    detail::Run run{.rungs = {0, 300, 500}, .rung_seconds = 1, .ratings = {{.elo = before}}};
    const double rating = rate(run, {}, [](const RatedGames&) { return 5; }, seconds).elo;
    EXPECT_EQ(run.rung_seconds, 1);
    return rating;
  };
  EXPECT_EQ(elo(100, 1'000), 0);
  EXPECT_EQ(elo(350, 1'000), 300);
  EXPECT_EQ(elo(900, 1'000), 500);
  EXPECT_EQ(elo(900, 100), 300);
}

TEST(RatingRound, ACleanSweepHasAFiniteRating) {
  detail::Run run;
  EXPECT_NEAR(rate(run, {}, [](const RatedGames&) { return 0; }).elo, -1'123, 1);
}

}  // namespace
}  // namespace offstage::train::detail
