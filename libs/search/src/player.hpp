#pragma once

#include <memory>
#include <optional>

#include "evaluator.hpp"
#include "tree/tree.hpp"

namespace offstage::search::detail {

/// An evaluator, with the tree and the cache of its evaluations.
class Player {
 public:
  /// `settings` have been checked, and have the threads that the platform can give.
  Player(const Rules& rules, std::unique_ptr<Evaluator> evaluator, const Settings& settings,
         std::size_t tree_bytes);

  const Evaluator& evaluator() const { return *evaluator_; }
  /// The most leaves in one batch.
  int batch() const;

  void reset(std::uint64_t seed);
  /// Forgets the tree and the cache, unless they have this size already.
  void resize(std::size_t tree_bytes);

  /// These take a position that has moves. The choice has no `rate`.
  Steps<Choice> choose(Position position, Limits limits, int level, Listener& listener);
  Steps<Analysis> analyze(Position position, std::optional<Action> focus, Limits limits,
                          Listener& listener);
  Steps<Hunch> guess(Position position);

 private:
  Steps<Work> think(const Position& position, RootGoal goal, Limits limits, int batch,
                    Listener& listener);
  void correct_distances(std::span<RootMove> moves, const Position& position, Work& work) const;

  const Rules& rules_;
  std::unique_ptr<Evaluator> evaluator_;
  const Settings settings_;
  const Tuning tuning_;
  Random random_{0};
  std::size_t tree_bytes_;
  /// The last move was a proven win. The tree may lack the proof, so the next search looks for it.
  bool played_win_ = false;
  /// Made when it is first needed.
  std::optional<Tree> tree_;
};

/// The legal moves, with nothing known of them.
std::vector<Move> unsearched(const Position& position);

}  // namespace offstage::search::detail
