#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "evaluator.hpp"
#include "tree/tree.hpp"

namespace offstage::search::detail {

inline constexpr std::uint32_t default_sims = 200'000;

/// One search of a tree whose root has been set: its limits, its batches and its threads. The
/// thread that makes it is the leader, which alone hears the listener and prunes.
class Thinking {
 public:
  Thinking(Tree& tree, Evaluator& evaluator, const Limits& limits, int threads, int batch);
  /// Waits for the other threads' batches, and leaves the tree with nothing in flight.
  ~Thinking();

  /// Always runs one batch of simulations, unless the root is settled.
  Steps<Work> run(Listener& listener);

 private:
  /// How a `round` ended.
  enum class Round : std::uint8_t { worked, stalled, finished };

  std::unique_lock<std::mutex> lock_for(const Flight& flight);
  Quota quota() const;
  bool is_finished() const;
  Steps<Round> round(Flight& flight, int batches);
  void note_failure(const Error& error);
  void help();
  void start_helpers();
  void stop_helpers();
  Steps<Done> recover();

  Tree& tree_;
  Evaluator& evaluator_;
  const int threads_;
  const int batch_;
  const double budget_ms_;
  const std::uint64_t max_sims_;
  const std::uint64_t max_evals_;
  BatchRange range_;
  Flight flight_;

  /// Guards the tree, and `failure_`.
  std::mutex mutex_;
  /// A backend's, which is `unavailable`; or the game's, which may have been thrown in mid-descent.
  std::optional<Error> failure_;
  std::atomic<bool> leader_waits_ = false;
  std::atomic<bool> stop_ = false;
  std::vector<std::thread> helpers_;
};

/// The evaluator's range, under Settings' `batch`.
BatchRange batch_range(const Evaluator& evaluator, int threads, int batch);

}  // namespace offstage::search::detail
