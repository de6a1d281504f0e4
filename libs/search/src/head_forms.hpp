#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "batch.hpp"
#include "onnx/activation.hpp"
#include "random_games.hpp"

/// Tells what a net's outputs mean, from what it gave for some positions.
namespace offstage::search::detail {

/// How far rounding may take a probability, or a sum of them, from where it belongs.
inline constexpr float probability_slack = 0.01F;

/// One output, over all the positions of a trial.
struct Head {
  std::string_view name;
  Activation activation = Activation::other;
  /// One for each position, all of one width.
  std::vector<std::vector<float>> rows{};
};

enum class PolicyForm : std::uint8_t {
  /// Log-probabilities are logits too.
  logits,
  probabilities,
};

enum class ValueForm : std::uint8_t {
  outcomes,
  win_probabilities,
};

/// `legal` has the moves of each position. It fails if the numbers could be read in both ways.
Result<PolicyForm> policy_form_of(const Head& policy, std::span<const std::vector<Action>> legal);

/// It fails, and says what to export instead, if the numbers could be read in several ways.
Result<ValueForm> value_form_of(const Head& value, const Rules& rules, Scoring::Scale scale);

/// Fails if the margin is plainly not from -1 to 1.
Result<void> check_margin(const Head& margin);

}  // namespace offstage::search::detail
