#include "head_forms.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "offstage/detail/text.hpp"
#include "portable_math.hpp"

namespace offstage::search::detail {
namespace {

using Row = std::vector<float>;

/// A head with no tanh overshoots 1 a little, and is clamped. Past this it is on another scale.
constexpr float most_overshoot = 1.5F;

constexpr std::string_view hidden_operators =
    ", and the file's operators cannot be read; load the net as .onnx, and not as .ort";

bool is_probability(float number) {
  return number >= -probability_slack && number <= 1 + probability_slack;
}

float sum_of(const Row& row) { return std::ranges::fold_left(row, 0.0F, std::plus()); }

bool is_distribution(const Row& row) {
  return std::ranges::all_of(row, is_probability) && std::abs(sum_of(row) - 1) <= probability_slack;
}

bool is_log_distribution(Row row) {
  if (std::ranges::max(row) > probability_slack) return false;
  for (float& number : row) number = exp_below_zero(std::min(number, 0.0F));
  return is_distribution(row);
}

/// Whether it is a distribution over all moves, from which the illegal ones were then wiped.
bool is_masked_distribution(const Row& all, const Row& legal) {
  const auto positive = std::ranges::count_if(legal, [](float number) { return number > 0; });
  const auto not_zero = std::ranges::count_if(all, [](float number) { return number != 0; });
  return legal.size() < all.size() && not_zero == positive && 2 * positive > std::ssize(legal) &&
         sum_of(legal) <= 1 + probability_slack;
}

std::ranges::minmax_result<float> range_of(const Head& head) {
  return std::ranges::minmax(head.rows | std::views::join);
}

std::unexpected<Error> unclear(const Head& head, const std::string& why) {
  return failure("the net's output " + offstage::detail::quoted(head.name) + " " + why);
}

Result<void> check_scale(const Head& head, const std::string& advice) {
  const auto [lowest, highest] = range_of(head);
  const float furthest = -lowest > highest ? lowest : highest;
  if (std::abs(furthest) <= most_overshoot) return {};
  return unclear(head, "gave " + std::to_string(furthest) +
                           ", where it must be from -1 to 1; export " + advice);
}

bool are_distributions(const Head& policy, std::span<const std::vector<Action>> legal) {
  for (std::size_t position = 0; position < legal.size(); ++position) {
    const Row& all = policy.rows[position];
    Row allowed;
    for (const Action action : legal[position]) allowed.push_back(all[action]);
    if (!is_distribution(all) && !is_distribution(allowed) &&
        !is_masked_distribution(all, allowed)) {
      return false;
    }
  }
  return true;
}

/// Expected outcomes go below 0 once a net is trained, and stay near 0 until then. Chances of
/// winning do neither: they lie around an even chance, however little they spread.
bool may_be_chances(const Head& value, int players) {
  const auto [lowest, highest] = range_of(value);
  const Row all = value.rows | std::views::join | std::ranges::to<Row>();
  const float mean = sum_of(all) / static_cast<float>(all.size());
  const float even_chance = 1 / static_cast<float>(players);
  return lowest > -0.1F && (highest > 0.5F || mean > even_chance / 2);
}

}  // namespace

Result<PolicyForm> policy_form_of(const Head& policy, std::span<const std::vector<Action>> legal) {
  if (policy.activation == Activation::softmax || policy.activation == Activation::sigmoid ||
      are_distributions(policy, legal)) {
    return PolicyForm::probabilities;
  }
  const auto [lowest, highest] = range_of(policy);
  if (policy.activation == Activation::unknown && lowest < highest && is_probability(lowest) &&
      is_probability(highest)) {
    return unclear(policy, "may hold logits or probabilities" + std::string(hidden_operators));
  }
  return PolicyForm::logits;
}

Result<ValueForm> value_form_of(const Head& value, const Rules& rules, Scoring::Scale scale) {
  if (value.activation == Activation::tanh) return ValueForm::outcomes;
  const std::string advice = "the mover's expected outcome, such as P(win) - P(loss)";
  const std::size_t width = value.rows[0].size();
  if (width > 1 && std::ranges::all_of(value.rows, is_log_distribution)) {
    return unclear(value, "holds log-probabilities; export " + advice);
  }
  if (const auto fits = check_scale(value, advice + ", and not logits or points"); !fits) {
    return std::unexpected(fits.error());
  }
  // There a chance of winning is an expected outcome.
  if (scale == Scoring::Scale::zero_to_one) return ValueForm::outcomes;

  const bool are_shares = width > 1 && std::ranges::all_of(value.rows, is_distribution);
  if (are_shares && width == 3) {
    return unclear(
        value,
        "holds three probabilities, which may be of a win, a draw and a loss, or of each "
        "player's winning; export " +
            advice + ", or 2 * P(win) - 1 for each player");
  }
  if (are_shares || value.activation == Activation::sigmoid) {
    if (scale == Scoring::Scale::win_or_loss) return ValueForm::win_probabilities;
    return unclear(value, "holds probabilities, but random games of " + std::string(rules.name) +
                              " do not show what a win and a loss are worth; export " + advice);
  }
  if (value.activation == Activation::softmax) {
    return unclear(value,
                   "is a part of a softmax, whose other parts are unknown; export " + advice);
  }
  if (may_be_chances(value, rules.players)) {
    const std::string why = "may be a chance of winning or an expected outcome";
    if (value.activation == Activation::unknown) {
      return unclear(value, why + std::string(hidden_operators));
    }
    return unclear(value, why + ", since it is never much below 0; export " + advice +
                              ", and end the net with Tanh if that stays above 0 too");
  }
  return ValueForm::outcomes;
}

Result<void> check_margin(const Head& margin) {
  return check_scale(margin, "tanh(lead / lead_scale), and not points");
}

}  // namespace offstage::search::detail
