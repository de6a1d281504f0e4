#pragma once

#include <algorithm>
#include <vector>

#include "learner.hpp"
#include "train_call.hpp"

namespace offstage::train::detail {

/// How many of the latest samples the learner draws from, if it has room for them.
std::size_t window_of(const Run& run);

/// Tells the learner when to learn, how much and how fast, and takes the nets that it makes.
class LearningSchedule {
 public:
  /// Starts the learner.
  LearningSchedule(TrainCall& call, std::vector<search::Symmetry> symmetries);

  /// Waits that long at most for the learner, and gives it its next request if it is free.
  void tend(Milliseconds timeout);

  /// A newer net is on its way.
  bool is_learning() const { return is_learning_; }
  /// Those that self-play should leave to it now.
  int cores_in_use() const {
    return is_learning_ && !has_gpu_ ? std::min(threads_, call_.setup.workers_here) : 0;
  }
  bool is_done() const { return !learner_.is_busy() && !call_.best_is_new && call_.is_ending(); }

 private:
  void hear(const Reply& reply);
  void learn_if_due();

  TrainCall& call_;
  const int threads_;
  Learner learner_;
  bool has_gpu_ = false;
  std::size_t least_samples_ = 0;

  bool is_learning_ = false;
  bool has_learnt_ = false;
  double next_at_ = 0;
  /// How many it may draw, for the first `counted_samples_` of the run.
  double credit_ = 0;
  std::uint64_t counted_samples_ = call_.run.samples;
};

}  // namespace offstage::train::detail
