#include "player.hpp"

#include <algorithm>

#include "choice.hpp"
#include "fresh_seed.hpp"
#include "level.hpp"
#include "offstage/clock.hpp"
#include "quickest_end.hpp"
#include "thinking.hpp"

namespace offstage::search::detail {

std::vector<Move> unsearched(const Position& position) {
  std::vector<Move> moves;
  for (const Action action : position.legal()) moves.push_back({action});
  return moves;
}

Player::Player(const Rules& rules, std::unique_ptr<Evaluator> evaluator, const Settings& settings,
               std::size_t tree_bytes)
    : rules_(rules),
      evaluator_(std::move(evaluator)),
      settings_(settings),
      tuning_(tuning_of(settings)),
      tree_bytes_(tree_bytes) {}

int Player::batch() const {
  return batch_range(*evaluator_, settings_.threads, settings_.batch).ceiling;
}

void Player::reset(std::uint64_t seed) {
  random_ = Random(seed);
  played_win_ = false;
  if (tree_) tree_->reset(random_.bits());
}

void Player::resize(std::size_t tree_bytes) {
  if (std::exchange(tree_bytes_, tree_bytes) != tree_bytes) tree_.reset();
}

Steps<Work> Player::think(const Position& position, RootGoal goal, Limits limits, int batch,
                          Listener& listener) {
  if (!tree_) {
    tree_.emplace(rules_, tuning_, tree_bytes_);
    tree_->reset(random_.bits());
  }
  if (limits.seed) reset(*limits.seed);
  if (!tuning_.is_extended && limits.maxSims == 0) limits.maxSims = default_sims;
  tree_->set_root(position, goal);
  Thinking thinking(*tree_, *evaluator_, limits, limits.seed ? 1 : settings_.threads, batch);
  co_return co_await thinking.run(listener);
}

void Player::correct_distances(std::span<RootMove> moves, const Position& position,
                               Work& work) const {
  const double began = steady_milliseconds();
  find_quickest_ends(moves, position, played_win_);
  work.elapsedS += (steady_milliseconds() - began) / 1000;
}

Steps<Choice> Player::choose(Position position, Limits limits, int level, Listener& listener) {
  Choice choice{.moves = unsearched(position)};
  choice.action = choice.moves[0].action;
  if (choice.moves.size() > 1) {
    const bool seeks_margin = evaluator_->has_margin();
    if (level != 0) {
      // With a seed it keeps nothing and uses one thread, so no machine makes it stronger.
      limits = {.maxSims = level_of(level).sims + static_cast<std::uint32_t>(choice.moves.size()),
                .seed = limits.seed ? *limits.seed : fresh_seed()};
    }
    const RootGoal goal{.grades_moves = level != 0, .seeks_margin = seeks_margin};
    auto work = co_await think(position, goal, limits, level != 0 ? 1 : settings_.batch, listener);
    if (!work) co_return std::unexpected(work.error());
    std::vector<RootMove> moves = tree_->root_moves();
    const bool is_stalled = rules_.stalled != nullptr && rules_.stalled(position.state());
    const RootMove* chosen =
        level != 0 && !is_stalled ? draw_move(moves, position, level_of(level), random_) : nullptr;
    if (chosen == nullptr) {
      correct_distances(moves, position, *work);
      chosen = &detail::choose(moves, {tuning_, seeks_margin, is_stalled}, random_);
    }
    played_win_ = chosen->proven && chosen->q == 1;
    choice = {chosen->action, value_of(moves, *chosen), {moves.begin(), moves.end()}, *work};
  }
  choice.backend = evaluator_->name();
  choice.batch = batch();
  co_return choice;
}

Steps<Analysis> Player::analyze(Position position, std::optional<Action> focus, Limits limits,
                                Listener& listener) {
  const RootGoal goal{.grades_moves = true, .focus = focus};
  auto work = co_await think(position, goal, limits, settings_.batch, listener);
  if (!work) co_return std::unexpected(work.error());
  std::vector<RootMove> moves = tree_->root_moves();
  correct_distances(moves, position, *work);
  Analysis analysis{.moves = {moves.begin(), moves.end()}, .work = *work};
  const Move& best = advise(moves, focus);
  if (best.visits != 0) {
    analysis.best = best.action;
    analysis.bestText = position.describe(best.action);
  }
  co_return analysis;
}

Steps<Hunch> Player::guess(Position position) {
  Batch batch;
  // The same position gets the same answer.
  Random random(0);
  if (rules_.redraw != nullptr) rules_.redraw(position.state(), random);
  for (;;) {
    Leaf& leaf = batch.next(position);
    list_moves(position, leaf.legal);
    std::ranges::sort(leaf.legal);
    batch.keep();
    const auto evaluated = co_await evaluator_->evaluate(batch);
    if (evaluated) break;
    if (const auto next = co_await evaluator_->fall_back(evaluated.error()); !next) {
      co_return std::unexpected(next.error());
    }
    batch.clear();
  }

  const Leaf& leaf = batch.leaves()[0];
  Hunch hunch{.value = leaf.payoffs[position.mover()]};
  if (evaluator_->has_margin()) hunch.margin = leaf.payoffs[rules_.players + position.mover()];
  for (std::size_t i = 0; i < leaf.legal.size(); ++i) {
    hunch.moves.push_back({leaf.legal[i], leaf.priors[i]});
  }
  hunch.action = std::ranges::max_element(hunch.moves, {}, &Move::prior)->action;
  co_return hunch;
}

}  // namespace offstage::search::detail
