#pragma once

#include <optional>
#include <vector>

#include "offstage/train/detail/train.hpp"

namespace offstage::train::detail {

/// The net's simulations in a rated game, and the first rung's.
inline constexpr int rated_sims = 64;

/// The rating of one net. It plays the best net so far, and the rung that is nearest to it. A rung
/// is the search with no net, and has four times the simulations of the one below.
class RatingRound {
 public:
  struct Budget {
    /// Against each rival. A high rung gets fewer.
    int pairs;
    /// A rung that would take a worker longer than this is not played.
    double seconds;
  };

  /// `best` may be empty.
  RatingRound(const Rules& rules, const Run& run, const NetBytes& net, const NetBytes& best,
              Budget budget, std::uint64_t seed);

  struct Order {
    std::size_t rival;
    RatedGames games;
  };
  /// The next games to play, until all have been given out.
  std::optional<Order> take_order();
  void record(std::size_t rival, const Rated& rated);
  bool is_over() const { return orders_.empty() && orders_out_ == 0; }

  /// Once it is over, adds the rating to the run, and any rung that was first met.
  const Rating& conclude(Run& run) const;

 private:
  /// The next rung plays the one below it, and not the net, which might sweep them both.
  enum Rival : std::uint8_t { best_net, rung, next_rung };

  int rung_ = 0;
  double rung_seconds_ = 0;
  std::vector<Order> orders_;
  std::size_t orders_out_ = 0;
  std::array<std::vector<GameRecord>, 3> games_;
};

}  // namespace offstage::train::detail
