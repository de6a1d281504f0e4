#pragma once

#include <vector>

#include "offstage/search/detail/session.hpp"

namespace offstage::games {

using search::Action;
using search::Random;

template <search::Game G>
std::vector<Action> legal_in(const typename G::State& state) {
  std::vector<Action> moves;
  G::legal(state, moves);
  return moves;
}

template <search::Game G>
Action any_move(const typename G::State& state, Random& random) {
  const std::vector<Action> moves = legal_in<G>(state);
  return moves.at(random.below(static_cast<int>(moves.size())));
}

/// Empty if the setup is sound.
template <search::Game G>
std::string fault_of(const typename G::Setup& setup) {
  return G::from_setup(setup).error_or(Error()).message;
}

/// The search, with the game's own evaluator.
template <search::Game G>
class BuiltinPlayer {
 public:
  BuiltinPlayer() { session_.use_builtin(search::detail::rules_of<G>, {.memoryMiB = 16}); }

  search::Choice search(const G::State& state, std::uint32_t sims) {
    search::detail::Listener nobody;
    return finish(session_.search(position(state), {.maxSims = sims, .seed = 1}, nobody));
  }
  /// With what the last search knew.
  search::Choice search_on(const G::State& state, std::uint32_t sims) {
    search::detail::Listener nobody;
    return finish(session_.search(position(state), {.maxSims = sims}, nobody));
  }
  search::Analysis analyze(const G::State& state, std::uint32_t sims) {
    search::detail::Listener nobody;
    return finish(session_.analyze(position(state), {.maxSims = sims, .seed = 1}, nobody));
  }
  search::Hunch policy(const G::State& state) { return finish(session_.policy(position(state))); }

 private:
  template <class T>
  static T finish(Steps<T> steps) {
    return search::detail::finish(std::move(steps)).value();
  }
  static search::detail::Position position(const G::State& state) {
    const typename G::Setup setup = G::to_setup(state);
    return search::detail::Position::from_setup(search::detail::rules_of<G>, &setup).value();
  }

  search::detail::Session session_;
};

}  // namespace offstage::games
