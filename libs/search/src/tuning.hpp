#pragma once

#include "offstage/search/requests.hpp"

namespace offstage::search::detail {

/// All that differs between the presets. Values lie in [-1, 1].
struct Tuning {
  float exploration;
  /// An untried move is worth its parent's mean, less this times the root of the priors that have
  /// been tried. Without `is_relative_urgency` it is worth 0.
  float urgency_drop;
  bool is_relative_urgency;
  /// A simulation in flight counts as this much worse than its move's mean, down to a loss.
  float virtual_loss;
  /// A chance move with n visits keeps `least_outcomes` + `widening` sqrt(n) of its outcomes.
  int least_outcomes;
  float widening;

  /// Tree reuse, the cache, proofs, shared draws, and care for weak moves in an analysis. Without
  /// it, visits alone choose the move, descents that meet at a leaf all count, a finished game's
  /// margin is in raw points, and a time limit does not lift the default number of simulations.
  bool is_extended;
};

inline constexpr Tuning standard_tuning{.exploration = 1.4F,
                                        .urgency_drop = 0.25F,
                                        .is_relative_urgency = true,
                                        .virtual_loss = 0.5F,
                                        .least_outcomes = 3,
                                        .widening = 1,
                                        .is_extended = true};

inline constexpr Tuning reference_tuning{.exploration = 1.4F,
                                         .urgency_drop = 0,
                                         .is_relative_urgency = false,
                                         .virtual_loss = 2,
                                         .least_outcomes = 4,
                                         .widening = 0,
                                         .is_extended = false};

inline const Tuning& tuning_of(Preset preset) {
  return preset == Preset::reference ? reference_tuning : standard_tuning;
}

inline Tuning tuning_of(const Settings& settings) {
  Tuning tuning = tuning_of(settings.preset);
  if (settings.exploration != 0) tuning.exploration = settings.exploration;
  return tuning;
}

}  // namespace offstage::search::detail
