#pragma once

#include <optional>

#include "folder.hpp"
#include "offstage/clock.hpp"

namespace offstage::train::detail {

/// One call of `train`: what its self-play, its learning and its ladder share. One thread uses it.
struct TrainCall {
  /// Opens the folder and its nets.
  TrainCall(const Rules& game, const Options& asked, const TrainSetup& helpers);

  /// In seconds.
  double elapsed() const { return (steady_milliseconds() - began) / 1000; }
  double length() const { return options.minutes * 60; }
  /// Nothing is left but to rate the last net. A new run goes on until it has one.
  bool is_ending() const { return latest && elapsed() >= length() - closing_seconds; }

  const Rules& rules;
  const Options& options;
  const TrainSetup& setup;
  const double began = steady_milliseconds();
  Folder folder;
  Run& run = folder.run;
  search::Random random;
  /// The most samples that are kept.
  const std::size_t capacity;

  NetBytes latest;
  NetBytes best;
  /// best.onnx has yet to be made from it.
  bool best_is_new = false;

  /// The jobs that are in the pool, and the first to fail.
  int jobs = 0;
  std::optional<Error> failure;
  /// A worker's time for one game of self-play. 0 until one has been played.
  double game_seconds = 0;
  /// How long the last rating took.
  double closing_seconds = 0;
};

}  // namespace offstage::train::detail
