#include "choice.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

namespace offstage::search::detail {
namespace {

using Moves = std::vector<const RootMove*>;

/// A move with less of the most visited one's visits has too rough a q to be preferred to it.
constexpr float candidate_share = 0.1F;
/// Moves this near the best q are as good.
constexpr float near_q = 0.03F;

/// The first of those with the greatest merit.
template <class Merit>
const RootMove* best_of(const Moves& moves, Merit merit) {
  return *std::ranges::max_element(moves, {}, [&](const RootMove* move) { return merit(*move); });
}

const RootMove* drawn_by_visits(const Moves& moves, Random& random) {
  std::uint64_t total = 0;
  for (const RootMove* move : moves) total += move->visits;
  std::uint64_t left = random.bits() % total;
  auto move = moves.begin();
  while (left >= (*move)->visits) left -= (*move++)->visits;
  return *move;
}

/// The least that its q is likely to be. Outcomes lie in [-1, 1], so this is two standard errors
/// at least. Unlike a count of visits, it favours a move that the search came to like late.
float assured_q(const RootMove& move) {
  return move.q - 2 / std::sqrt(static_cast<float>(move.visits));
}

const RootMove* best_unproven(Moves moves, const ChoiceRules& rules, Random& random) {
  const RootMove* most = best_of(moves, [&](const RootMove& move) {
    return std::pair(move.visits, rules.tuning.is_extended ? move.prior : 0);
  });
  if (most->visits == 0) return most;
  if (rules.is_stalled) return drawn_by_visits(moves, random);
  if (!rules.seeks_margin && !rules.tuning.is_extended) return most;

  const float least = std::max(1.0F, candidate_share * static_cast<float>(most->visits));
  std::erase_if(moves,
                [&](const RootMove* move) { return static_cast<float>(move->visits) < least; });
  if (!rules.seeks_margin) {
    return best_of(moves,
                   [](const RootMove& move) { return std::pair(assured_q(move), move.prior); });
  }
  const float best_q = best_of(moves, [](const RootMove& move) { return move.q; })->q;
  std::erase_if(moves, [&](const RootMove* move) { return move->q < best_q - near_q; });
  return best_of(moves, [](const RootMove& move) { return std::pair(move.margin, move.visits); });
}

/// Of a proven move: more for a win that comes soon, and for a loss that comes late.
std::int64_t timing_of(const RootMove& move) {
  const auto distance = static_cast<std::int64_t>(move.distance);
  return move.q > 0 ? -distance : distance;
}

}  // namespace

const RootMove& advise(std::span<const RootMove> moves, std::optional<Action> favoured) {
  return *std::ranges::max_element(moves, {}, [&](const RootMove& move) {
    const bool is_decided = move.proven && std::abs(move.q) == 1;
    // A sure win is better than a likely one, and a sure loss is worse.
    return std::tuple(move.visits != 0, move.q, is_decided ? move.q : 0,
                      is_decided ? move.margin : 0, is_decided ? timing_of(move) : 0,
                      move.action == favoured);
  });
}

const RootMove& choose(std::span<const RootMove> moves, const ChoiceRules& rules, Random& random) {
  Moves proven;
  Moves open;
  for (const RootMove& move : moves) (move.proven ? proven : open).push_back(&move);
  if (proven.empty()) return *best_unproven(open, rules, random);

  // Win by much and soon; lose by little and late. Only the soonest win is sure to end a game that
  // can go round in circles.
  const RootMove& sure = *best_of(proven, [&](const RootMove& move) {
    return std::tuple(move.q, rules.is_stalled ? 0 : move.margin, timing_of(move), move.visits);
  });
  if (open.empty() || sure.q >= 1) return sure;
  const RootMove& hope = *best_unproven(open, rules, random);
  return sure.q > -1 && sure.q >= hope.q ? sure : hope;
}

float value_of(std::span<const RootMove> moves, const RootMove& chosen) {
  if (chosen.proven) return chosen.q;
  double sum = 0;
  double visits = 0;
  for (const RootMove& move : moves) {
    sum += static_cast<double>(move.q) * move.visits;
    visits += move.visits;
  }
  return visits == 0 ? 0 : static_cast<float>(sum / visits);
}

}  // namespace offstage::search::detail
