#pragma once

#include "offstage/scope.hpp"
#include "train_call.hpp"

namespace offstage::train::detail {

/// Submits self-play with the latest net, and stores its samples.
class SelfPlayFeed {
 public:
  explicit SelfPlayFeed(TrainCall& call) : call_(call) {}

  /// False if no more is wanted now.
  bool submit_one();
  /// Stores what has come. Once `train` is ending, it cancels the rest.
  void tend();

 private:
  void store(const Played& played, int games);

  TrainCall& call_;
  int games_in_a_job_ = 4;
  int jobs_ = 0;
  std::vector<std::pair<Played, int>> arrived_;
  Scope scope_;
};

}  // namespace offstage::train::detail
