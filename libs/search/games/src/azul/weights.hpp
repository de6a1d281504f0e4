#pragma once

#include <array>

namespace offstage::games::azul {

/// What the built-in evaluator thinks things are worth, in points. They were tuned by games of its
/// greedy player against itself. A `horizon` is indexed by the rounds that must still follow, which
/// are as many as the fullest wall row lacks tiles.
struct Weights {
  /// A wall's unfinished rows, columns or colours.
  struct Set {
    /// By the tiles that it has, from 1.
    std::array<float, 4> tiles;
    std::array<float, 6> horizon;
  };
  Set row;
  Set column;
  Set colour;

  /// For a wall tile's place, and for what is carried into the next round.
  std::array<float, 6> horizon;
  std::array<float, 5> in_row;
  /// By the distance from the middle column.
  std::array<float, 3> off_centre;
  float marker;

  /// The share of its tile's worth that a line has, by the tiles that it lacks, from 1: if the
  /// table still has them, and if not.
  std::array<float, 4> share_now;
  std::array<float, 4> share_later;
  /// For an unfinished line, which takes no other colour meanwhile; by the same index.
  std::array<float, 4> clog;

  /// These steer moves only.
  float floor_cost;
  float tile_taken;
  float from_centre;
  /// For each tile that the other player's lines lack, and each that they could only drop.
  float tile_denied;
  float tile_spared;
};

inline constexpr Weights weights{
    .row = {{1.17F, 0.64F, 0.59F, 1.94F}, {-0.59F, 0.90F, 1.36F, 0.63F, 1.57F, 1.49F}},
    .column = {{1.60F, 2.28F, 2.48F, 3.72F}, {-0.50F, 0.28F, 0.37F, 0.79F, 0.38F, 1.37F}},
    .colour = {{-0.05F, 0.22F, 0.92F, 3.61F}, {-0.15F, 0.40F, 0.48F, 0.15F, 0.19F, 1.10F}},
    .horizon = {0.59F, 1.45F, 1.31F, 1.32F, 1.43F, 0.54F},
    .in_row = {-1.98F, -0.43F, 0.84F, 0.18F, 0.02F},
    .off_centre = {1.05F, 0.46F, -0.57F},
    .marker = 1.59F,
    .share_now = {0.62F, 0.39F, -0.03F, 0.14F},
    .share_later = {0.13F, 0.27F, 0.23F, -0.40F},
    .clog = {-1.57F, -2.67F, -3.29F, -2.83F},
    .floor_cost = 1.92F,
    .tile_taken = 0.54F,
    .from_centre = 0.25F,
    .tile_denied = 1.21F,
    .tile_spared = -2.13F,
};

}  // namespace offstage::games::azul
