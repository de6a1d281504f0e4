#include "random_games.hpp"

#include <algorithm>
#include <cmath>

namespace offstage::search::detail {
namespace {

constexpr int random_game_count = 50;
constexpr int most_random_moves = 2'000;

using Outcomes = std::array<float, max_players>;

Scoring::Scale scale_of(const std::vector<Outcomes>& endings, int players) {
  float lowest = 0;
  float highest = 0;
  bool are_whole = true;
  for (const Outcomes& ending : endings) {
    for (const float outcome : std::span(ending).first(players)) {
      lowest = std::min(lowest, outcome);
      highest = std::max(highest, outcome);
      are_whole = are_whole && outcome == std::trunc(outcome);
    }
  }
  if (lowest == 0 && highest > 0) return Scoring::Scale::zero_to_one;
  return lowest < 0 && are_whole ? Scoring::Scale::win_or_loss : Scoring::Scale::other;
}

bool are_partners(const std::vector<Outcomes>& endings, int seat, int other) {
  const auto agrees = [&](const Outcomes& ending) { return ending[seat] == ending[other]; };
  // Games that are all drawn show nothing.
  const auto varies = [&](const Outcomes& ending) { return ending[seat] != endings[0][seat]; };
  return std::ranges::all_of(endings, agrees) && std::ranges::any_of(endings, varies);
}

Scoring scoring_of(const std::vector<Outcomes>& endings, int players) {
  Scoring scoring{.scale = scale_of(endings, players)};
  for (int seat = 0; seat < players; ++seat) {
    for (int other = seat - 1; other >= 0; --other) {
      if (are_partners(endings, seat, other)) scoring.teams[seat] = other;
    }
  }
  for (const Outcomes& ending : endings) {
    scoring.total += std::ranges::fold_left(ending, 0.0F, std::plus());
  }
  if (!endings.empty()) scoring.total /= static_cast<float>(endings.size());
  return scoring;
}

}  // namespace

Steps<RandomGames> play_random_games(const Rules& rules) {
  RandomGames games;
  std::vector<Outcomes> endings;
  std::vector<Action> legal;
  Random random(0);
  for (int game = 0; game < random_game_count; ++game) {
    Position position = Position::start(rules, random);
    list_moves(position, legal);
    if (legal.empty()) co_return failure("the game is over at its start");
    Position& kept = games.positions.emplace_back(position);
    for (int move = 1; move <= most_random_moves && !legal.empty(); ++move) {
      // Each position of the game is as likely as any other to be the one that stays.
      if (random.below(move) == 0) kept = position;
      position.apply(legal[random.below(static_cast<int>(legal.size()))], random);
      list_moves(position, legal);
    }
    if (legal.empty()) {
      Outcomes& ending = endings.emplace_back();
      for (int seat = 0; seat < rules.players; ++seat)
        ending[seat] = checked_outcome(position, seat);
    }
    co_await offstage::detail::NextStep{};
  }
  games.scoring = scoring_of(endings, rules.players);
  co_return games;
}

}  // namespace offstage::search::detail
