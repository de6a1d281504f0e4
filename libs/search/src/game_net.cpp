#include "game_net.hpp"

#include <algorithm>
#include <limits>

#include "offstage/detail/text.hpp"
#include "portable_math.hpp"

namespace offstage::search::detail {
namespace {

using offstage::detail::quoted;

std::unexpected<Error> misfit(std::string message) {
  return failure(ErrorCode::unavailable, std::move(message));
}

std::unexpected<Error> lacks(const Rules& rules, const std::string& kind, std::string_view name,
                             const std::vector<std::string>& names) {
  std::string has;
  for (const std::string& other : names) has += (has.empty() ? "" : ", ") + quoted(other);
  return misfit(std::string(rules.name) + " needs a net with the " + kind + " " + quoted(name) +
                ", but this one has " + (has.empty() ? "none" : has));
}

std::string shape_text(const std::vector<std::int64_t>& shape) {
  std::string text;
  for (const std::int64_t size : shape) text += (text.empty() ? "" : ", ") + std::to_string(size);
  return "[" + text + "]";
}

/// `tensor` must have `width` or `other_width` numbers for each of `rows`.
Result<void> check_shape(const Tensor& tensor, std::size_t rows, const Rules& rules, int width,
                         int other_width) {
  const auto count = static_cast<std::int64_t>(rows);
  const std::size_t size = tensor.numbers.size();
  if (!tensor.shape.empty() && tensor.shape[0] == count &&
      (size == rows * width || size == rows * other_width)) {
    return {};
  }
  return misfit("the net's output " + quoted(tensor.name) + " has the shape " +
                shape_text(tensor.shape) + ", but " + std::string(rules.name) + " needs " +
                shape_text({count, width}) +
                (other_width != width ? " or " + shape_text({count, other_width}) : ""));
}

std::span<float> row_of(Tensor& tensor, std::size_t row) {
  const std::size_t width = tensor.numbers.size() / static_cast<std::size_t>(tensor.shape[0]);
  return std::span(tensor.numbers).subspan(row * width, width);
}

/// From the mover's number, or everyone's in the order of play, to everyone's by seat. With the
/// mover's alone, its partners get the same, and the others share the rest of the game's total.
void seat(std::span<const float> numbers, int mover, const Scoring& scoring,
          std::span<float> seats) {
  const auto players = static_cast<int>(seats.size());
  const int team = scoring.teams[mover];
  const auto partners = std::ranges::count(std::span(scoring.teams).first(seats.size()), team);
  for (int later = 0; later < players; ++later) {
    const int place = (mover + later) % players;
    float number = numbers[numbers.size() > 1 ? later : 0];
    if (numbers.size() == 1 && scoring.teams[place] != team) {
      number = (scoring.total - number * static_cast<float>(partners)) /
               static_cast<float>(players - partners);
    }
    seats[place] = std::clamp(number, -1.0F, 1.0F);
  }
}

std::unexpected<Error> not_finite(const Tensor& tensor) {
  return misfit("the net's output " + quoted(tensor.name) + " is not a finite number");
}

/// These two turn the legal moves' numbers into priors.
Result<void> priors_from_logits(std::span<float> numbers, const Tensor& policy) {
  if (!are_finite(numbers)) {
    // Minus infinity is the logarithm of a probability of 0.
    for (float& logit : numbers) logit = std::max(logit, std::numeric_limits<float>::lowest());
    if (!are_finite(numbers)) return not_finite(policy);
  }
  softmax(numbers);
  return {};
}

Result<void> priors_from_probabilities(std::span<float> numbers, const Tensor& policy) {
  if (!are_finite(numbers)) return not_finite(policy);
  float sum = 0;
  for (float& number : numbers) {
    if (number < -probability_slack || number > 1 + probability_slack) {
      return misfit("the net's output " + quoted(policy.name) +
                    " held probabilities when it was loaded, but has given " +
                    std::to_string(number));
    }
    // Above 0, so that the moves get equal priors if the net has ruled them all out.
    sum += number = std::max(number, std::numeric_limits<float>::min());
  }
  for (float& number : numbers) number /= sum;
  return {};
}

}  // namespace

Result<GameNet> GameNet::wire(std::unique_ptr<Net> net, const Rules& rules) {
  const Tensors& tensors = rules.tensors;
  const auto inputs = net->inputs();
  const auto outputs = net->outputs();
  if (inputs.size() != 1 || inputs[0] != tensors.input) {
    return lacks(rules, "one input", tensors.input, inputs);
  }
  for (const std::string_view name : {tensors.policy, tensors.value}) {
    if (!std::ranges::contains(outputs, name)) return lacks(rules, "output", name, outputs);
  }
  return GameNet(std::move(net), rules,
                 rules.lead != nullptr && std::ranges::contains(outputs, tensors.margin));
}

void GameNet::write_input(Batch& batch) const {
  const Tensors& tensors = rules_->tensors;
  Tensor& input = batch.input;
  input.name = tensors.input;
  input.shape = {static_cast<std::int64_t>(batch.size())};
  std::size_t width = 1;
  for (const int size : tensors.shape) {
    if (size <= 0) break;
    input.shape.push_back(size);
    width *= size;
  }
  input.numbers.assign(batch.size() * width, 0);
  float* row = input.numbers.data();
  for (const Leaf& leaf : batch.leaves()) {
    rules_->encode(leaf.position.state(), {row, width});
    row += width;
  }

  batch.outputs.resize(has_margin_ ? 3 : 2);
  batch.outputs[0].name = tensors.policy;
  batch.outputs[1].name = tensors.value;
  if (has_margin_) batch.outputs[2].name = tensors.margin;
}

Result<void> GameNet::check_outputs(const Batch& batch) const {
  const Rules& rules = *rules_;
  auto fits = check_shape(batch.outputs[0], batch.size(), rules, rules.actions, rules.actions);
  if (!fits) return fits;
  for (const Tensor& tensor : std::span(batch.outputs).subspan(1)) {
    if (auto shaped = check_shape(tensor, batch.size(), rules, 1, rules.players); !shaped) {
      if (&tensor == &batch.outputs[1] && tensor.numbers.size() == 3 * batch.size()) {
        shaped.error().message +=
            "; if those are a win, a draw and a loss, whose order differs from net to net, export "
            "P(win) - P(loss)";
      }
      return shaped;
    }
    if (!are_finite(tensor.numbers)) return not_finite(tensor);
  }
  return {};
}

Steps<Done> GameNet::run(Batch& batch) const {
  write_input(batch);
  if (const auto ran = co_await net_->run(batch.input, batch.outputs); !ran) {
    co_return misfit("the net failed on an input of the shape " + shape_text(batch.input.shape) +
                     ": " + ran.error().message);
  }
  co_return check_outputs(batch).transform([] { return Done{}; });
}

Steps<Done> GameNet::try_out(std::span<const std::byte> model, std::size_t largest_batch) {
  const auto games = co_await play_random_games(*rules_);
  if (!games) co_return std::unexpected(games.error());
  scoring_ = games->scoring;

  const Tensors& tensors = rules_->tensors;
  std::vector<Head> heads{{tensors.policy, activation_of(model, tensors.policy)},
                          {tensors.value, activation_of(model, tensors.value)},
                          {tensors.margin}};
  std::vector<std::vector<Action>> legal;
  Batch batch;
  // Two at first, so that a net that does not fit the game fails after little work.
  std::size_t size = std::min<std::size_t>(2, largest_batch);
  for (std::span<const Position> left = games->positions; !left.empty();) {
    batch.clear();
    for (const Position& position : left.first(size)) {
      Leaf& leaf = batch.next(position);
      list_moves(position, leaf.legal);
      legal.push_back(leaf.legal);
      batch.keep();
    }
    left = left.subspan(size);
    size = std::min(left.size(), largest_batch);
    if (const auto ran = co_await run(batch); !ran) co_return ran;
    for (std::size_t output = 0; output < batch.outputs.size(); ++output) {
      for (std::size_t index = 0; index < batch.size(); ++index) {
        const std::span<float> row = row_of(batch.outputs[output], index);
        heads[output].rows.emplace_back(row.begin(), row.end());
      }
    }
  }
  co_return learn_forms(heads, legal).and_then([&] { return read_outputs(batch); }).transform([] {
    return Done{};
  });
}

Result<void> GameNet::learn_forms(std::span<const Head> heads,
                                  std::span<const std::vector<Action>> legal) {
  const auto policy_form = policy_form_of(heads[0], legal);
  if (!policy_form) return std::unexpected(policy_form.error());
  policy_form_ = *policy_form;
  const auto value_form = value_form_of(heads[1], *rules_, scoring_.scale);
  if (!value_form) return std::unexpected(value_form.error());
  value_form_ = *value_form;
  return has_margin_ ? check_margin(heads[2]) : Result<void>();
}

Steps<Done> GameNet::evaluate(Batch& batch) const {
  if (const auto ran = co_await run(batch); !ran) co_return ran;
  co_return read_outputs(batch).transform([] { return Done{}; });
}

Result<void> GameNet::read_outputs(Batch& batch) const {
  const auto players = static_cast<std::size_t>(rules_->players);
  const auto to_priors =
      policy_form_ == PolicyForm::logits ? priors_from_logits : priors_from_probabilities;
  if (value_form_ == ValueForm::win_probabilities) {
    for (float& number : batch.outputs[1].numbers) number = 2 * number - 1;
  }
  // One side's lead is the other's deficit.
  const Scoring margins{.teams = scoring_.teams};

  for (std::size_t index = 0; index < batch.size(); ++index) {
    Leaf& leaf = batch.leaves()[index];
    const std::span<float> policy = row_of(batch.outputs[0], index);
    leaf.priors.resize(leaf.legal.size());
    std::ranges::transform(leaf.legal, leaf.priors.begin(), [&](Action id) { return policy[id]; });
    if (auto read = to_priors(leaf.priors, batch.outputs[0]); !read) return read;

    const int mover = leaf.position.mover();
    const std::span<float> verdict = std::span(leaf.verdict).first(2 * players);
    std::ranges::fill(verdict, 0);
    seat(row_of(batch.outputs[1], index), mover, scoring_, verdict.first(players));
    if (has_margin_) seat(row_of(batch.outputs[2], index), mover, margins, verdict.last(players));
  }
  return {};
}

}  // namespace offstage::search::detail
