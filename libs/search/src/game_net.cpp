#include "game_net.hpp"

#include <algorithm>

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

/// How many numbers `tensor` has for each of `rows`, which must be `width` or `other_width`.
Result<std::size_t> width_of(const Tensor& tensor, std::size_t rows, const Rules& rules, int width,
                             int other_width) {
  const auto count = static_cast<std::int64_t>(rows);
  if (!tensor.shape.empty() && tensor.shape[0] == count) {
    for (const std::size_t fit : {width, other_width}) {
      if (tensor.numbers.size() == rows * fit) return fit;
    }
  }
  return misfit("the net's output " + quoted(tensor.name) + " has the shape " +
                shape_text(tensor.shape) + ", but " + std::string(rules.name) + " needs " +
                shape_text({count, width}) +
                (other_width != width ? " or " + shape_text({count, other_width}) : ""));
}

/// From the mover's number, or everyone's in the order of play, to everyone's by seat.
void seat(std::span<const float> numbers, int mover, int players, float* seats) {
  for (int later = 0; later < players; ++later) {
    const float number = numbers.size() > 1 || later == 0
                             ? numbers[later]
                             : -numbers[0] / static_cast<float>(players - 1);
    seats[(mover + later) % players] = std::clamp(number, -1.0F, 1.0F);
  }
}

std::unexpected<Error> not_finite(const Tensor& tensor) {
  return misfit("the net's output " + quoted(tensor.name) + " is not a finite number");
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

Result<void> GameNet::read_outputs(Batch& batch) const {
  const Rules& rules = *rules_;
  const Tensor& policy = batch.outputs[0];
  const auto actions = width_of(policy, batch.size(), rules, rules.actions, rules.actions);
  if (!actions) return std::unexpected(actions.error());
  const float* logits = policy.numbers.data();
  for (Leaf& leaf : batch.leaves()) {
    leaf.priors.resize(leaf.legal.size());
    std::ranges::transform(leaf.legal, leaf.priors.begin(), [&](Action id) { return logits[id]; });
    if (!are_finite(leaf.priors)) return not_finite(policy);
    softmax(leaf.priors);
    logits += *actions;
    std::fill_n(leaf.verdict.data(), verdict_size(rules.players), 0);
  }

  // The values, and then the margins, as in a verdict.
  int first_seat = 0;
  for (const Tensor& tensor : std::span(batch.outputs).subspan(1)) {
    const auto width = width_of(tensor, batch.size(), rules, 1, rules.players);
    if (!width) return std::unexpected(width.error());
    if (!are_finite(tensor.numbers)) return not_finite(tensor);
    const float* row = tensor.numbers.data();
    for (Leaf& leaf : batch.leaves()) {
      seat({row, *width}, leaf.position.mover(), rules.players, &leaf.verdict[first_seat]);
      row += *width;
    }
    first_seat += rules.players;
  }
  return {};
}

Steps<Done> GameNet::evaluate(Batch& batch) const {
  write_input(batch);
  if (const auto ran = co_await net_->run(batch.input, batch.outputs); !ran) {
    co_return misfit("the net failed on an input of the shape " + shape_text(batch.input.shape) +
                     ": " + ran.error().message);
  }
  co_return read_outputs(batch).transform([] { return Done{}; });
}

}  // namespace offstage::search::detail
