#pragma once

#include <memory>

#include "batch.hpp"
#include "head_forms.hpp"

namespace offstage::search::detail {

/// A Net, wired to a game's tensors. It checks every name and shape.
class GameNet {
 public:
  /// Fails if the net lacks a tensor that the game needs.
  static Result<GameNet> wire(std::unique_ptr<Net> net, const Rules& rules);

  /// Runs the net on positions of random games, to see that it works and
  /// to learn what its outputs mean. It must succeed before `evaluate` is called.
  Steps<Done> try_out(std::span<const std::byte> model, std::size_t largest_batch);

  /// As Evaluator's. Whatever goes wrong in the net is `unavailable`.
  Steps<Done> evaluate(Batch& batch) const;

  bool has_margin() const { return has_margin_; }
  std::vector<std::string> outputs() const { return net_->outputs(); }

 private:
  GameNet(std::unique_ptr<Net> net, const Rules& rules, bool has_margin)
      : net_(std::move(net)), rules_(&rules), has_margin_(has_margin) {}

  void write_input(Batch& batch) const;
  /// Leaves a row for each leaf in each of the batch's outputs, of a width that the game takes.
  Steps<Done> run(Batch& batch) const;
  Result<void> check_outputs(const Batch& batch) const;
  Result<void> read_outputs(Batch& batch) const;
  Result<void> learn_forms(std::span<const Head> heads, std::span<const std::vector<Action>> legal);

  std::unique_ptr<Net> net_;
  const Rules* rules_;
  bool has_margin_;
  Scoring scoring_;
  PolicyForm policy_form_ = PolicyForm::logits;
  ValueForm value_form_ = ValueForm::outcomes;
};

}  // namespace offstage::search::detail
