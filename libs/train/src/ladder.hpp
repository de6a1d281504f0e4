#pragma once

#include <optional>

#include "offstage/scope.hpp"
#include "rating_round.hpp"
#include "train_call.hpp"

namespace offstage::train::detail {

/// Rates the latest net now and then, within a share of the workers' time, and keeps the best.
class Ladder {
 public:
  explicit Ladder(TrainCall& call);

  /// Ends a rating round that is over, and begins one that is due.
  void tend(bool newer_net_comes);
  /// False if there is nothing to play.
  bool submit_one();
  /// The latest net has been rated.
  bool is_done() const { return !round_ && rated_ == call_.latest; }

 private:
  void begin_round();
  void conclude_round();

  TrainCall& call_;
  std::optional<RatingRound> round_;
  NetBytes rated_;
  double began_at_ = 0;
  double next_at_ = 0;
  double worker_seconds_ = 0;
  Scope scope_;
};

}  // namespace offstage::train::detail
