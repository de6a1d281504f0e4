#pragma once

#include <memory>

#include "batch.hpp"

namespace offstage::search::detail {

/// A Net, wired to a game's tensors. It checks every name and shape.
class GameNet {
 public:
  /// Fails if the net lacks a tensor that the game needs.
  static Result<GameNet> wire(std::unique_ptr<Net> net, const Rules& rules);

  /// As Evaluator's. Whatever goes wrong in the net is `unavailable`.
  Steps<Done> evaluate(Batch& batch) const;

  bool has_margin() const { return has_margin_; }
  std::vector<std::string> outputs() const { return net_->outputs(); }

 private:
  GameNet(std::unique_ptr<Net> net, const Rules& rules, bool has_margin)
      : net_(std::move(net)), rules_(&rules), has_margin_(has_margin) {}

  void write_input(Batch& batch) const;
  Result<void> read_outputs(Batch& batch) const;

  std::unique_ptr<Net> net_;
  const Rules* rules_;
  bool has_margin_;
};

}  // namespace offstage::search::detail
