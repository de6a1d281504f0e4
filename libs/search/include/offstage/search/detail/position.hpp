#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "offstage/search/detail/rules.hpp"

namespace offstage::search::detail {

/// A State of any game.
class Position {
 public:
  static Position start(const Rules& rules, Random& random);
  /// A setup that the game refuses is a `bad_payload`.
  static Result<Position> from_setup(const Rules& rules, const void* setup);

  const Rules& rules() const { return *rules_; }
  void* state() { return words_.data(); }
  const void* state() const { return words_.data(); }

  int mover() const { return rules_->mover(state()); }
  /// By ascending id. Empty once the game is over.
  std::vector<Action> legal() const;
  void apply(Action action, Random& random) { rules_->apply(state(), action, random); }
  float outcome(int player) const { return rules_->outcome(state(), player); }
  /// The game's own, or else the move's id.
  std::string notation(Action action) const;
  /// The game's own, or else the notation.
  std::string describe(Action action) const;

  /// A hash of the state, which the search takes for its identity.
  std::uint64_t key() const;

 private:
  explicit Position(const Rules& rules) : rules_(&rules), words_((rules.state_size + 7) / 8) {}

  const Rules* rules_;
  std::vector<std::uint64_t> words_;
};

}  // namespace offstage::search::detail
