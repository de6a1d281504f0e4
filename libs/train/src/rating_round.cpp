#include "rating_round.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "playing.hpp"

namespace offstage::train::detail {
namespace {

using search::detail::standing_of;

constexpr int most_rungs = 4;
constexpr int least_pairs = 16;
/// A net that is this far above its rung has the next one rated.
constexpr double elo_to_climb = 200;
constexpr int most_pairs_in_a_job = 16;
/// For one move of each pair, so that the slow rungs too are spread over the workers.
constexpr int sims_in_a_job = 4'096;

/// A newer net is likely to be the stronger, so it is turned down only if its score is about a
/// standard error below a half.
bool holds_its_own(std::span<const GameRecord> games) {
  const search::detail::Estimate score = standing_of(games).score;
  return (score.value + score.high) / 2 >= 0.5;
}

/// A clean sweep counts as one more game, a draw, which keeps it finite.
double elo_of(double score, std::size_t games) {
  const double least = 0.5 / static_cast<double>(games + 1);
  score = std::clamp(score, least, 1 - least);
  return 400 * std::log10(score / (1 - score));
}

}  // namespace

const Rating* best_rating(const Run& run) {
  const auto backwards = std::views::reverse(run.ratings);
  const auto found = std::ranges::find_if(backwards, &Rating::became_best);
  return found == backwards.end() ? nullptr : &*found;
}

RatingRound::RatingRound(const Rules& rules, const Run& run, const NetBytes& net,
                         const NetBytes& best, Budget budget, std::uint64_t seed) {
  const auto is_in_reach = [&](int index) {
    return index < most_rungs &&
           least_pairs * run.rung_seconds * (1 << 2 * index) <= budget.seconds;
  };
  const double elo = run.ratings.empty() ? 0 : run.ratings.back().elo;
  while (rung_ + 1 < std::ssize(run.rungs) && is_in_reach(rung_ + 1) &&
         elo >= (run.rungs[rung_] + run.rungs[rung_ + 1]) / 2) {
    ++rung_;
  }

  Random seeds(seed);
  const auto order = [&](Rival rival, const Player& a, const Player& b, int pairs) {
    const int sims = std::max(a.sims, b.sims);
    const int most = std::min(static_cast<int>(Forest::most_trees(rules, sims)) / 2,
                              std::clamp(sims_in_a_job / sims, 1, most_pairs_in_a_job));
    for (int left = std::max(pairs, least_pairs); left > 0; left -= most) {
      orders_.push_back({rival, {run.game, a, b, std::min(left, most), seeds.bits()}});
    }
  };
  const Player below{.sims = rated_sims << 2 * rung_};
  if (best) order(best_net, {net, rated_sims}, {best, rated_sims}, budget.pairs);
  order(rung, {net, rated_sims}, below, budget.pairs >> rung_);
  if (rung_ + 1 == std::ssize(run.rungs) && is_in_reach(rung_ + 1) &&
      elo > run.rungs.back() + elo_to_climb) {
    // More games, since all later ratings rest on these.
    order(next_rung, {.sims = 4 * below.sims}, below,
          std::max(budget.pairs >> rung_, 2 * least_pairs));
  }
}

std::optional<RatingRound::Order> RatingRound::take_order() {
  if (orders_.empty()) return {};
  Order order = std::move(orders_.back());
  orders_.pop_back();
  ++orders_out_;
  return order;
}

void RatingRound::record(std::size_t rival, const Rated& rated) {
  --orders_out_;
  if (rival == rung) rung_seconds_ += rated.seconds;
  games_[rival].insert(games_[rival].end(), rated.games.begin(), rated.games.end());
}

const Rating& RatingRound::conclude(Run& run) const {
  const auto [score, low, high] = standing_of(games_[rung]).score;
  const auto elo = [&](double of) { return run.rungs[rung_] + elo_of(of, games_[rung].size()); };
  const bool is_best = games_[best_net].empty() || holds_its_own(games_[best_net]);
  run.ratings.push_back({run.seconds, elo(score), elo(low), elo(high), is_best});
  if (const std::vector<GameRecord>& games = games_[next_rung]; !games.empty()) {
    const double step = elo_of(standing_of(games).score.value, games.size());
    run.rungs.push_back(run.rungs.back() + std::max(step, 0.0));
  }
  run.rung_seconds = 2 * rung_seconds_ / static_cast<double>(games_[rung].size() << 2 * rung_);
  return run.ratings.back();
}

}  // namespace offstage::train::detail
