#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "batch.hpp"

namespace offstage::search::detail {

/// How a game's outcomes go, which says what a net's value is worth to each player.
struct Scoring {
  enum class Scale : std::uint8_t {
    /// A win is 1, a draw 0 and a loss -1.
    win_or_loss,
    /// No outcome is below 0.
    zero_to_one,
    other,
  };

  Scale scale = Scale::other;
  /// What the players' outcomes add up to, on average.
  float total = 0;
  /// For each seat, the lowest seat that always has the same outcome.
  std::array<int, max_players> teams{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
};

/// What some games of random moves show. It is the same on every call and platform.
struct RandomGames {
  /// Fifty, from all stages of a game. Each has a legal move.
  std::vector<Position> positions;
  Scoring scoring;
};

/// A step is one game.
Steps<RandomGames> play_random_games(const Rules& rules);

}  // namespace offstage::search::detail
