#pragma once

/// @file
/// Experimental: this may change in the next release.

#include <optional>
#include <string_view>

#include "offstage/universe/heightfield.hpp"

namespace offstage::universe {

/// Fills in whichever of a tile's `cover` and `water` is empty, and leaves its heights alone. Cover
/// follows height, slope and latitude.
struct CoverTile {
  static constexpr std::string_view name = "universe.coverTile";
  static constexpr int version = 1;

  struct Request {
    Heightfield tile{};
    /// Gives the radius and the climate. Its own ground is not used.
    SurfaceParameters body{};
    /// See `Terrain::sea`.
    std::optional<double> sea{};
  };
  using Response = Heightfield;

  static Result<Response> run(Request request, Context& context);
  static Request example();
};

}  // namespace offstage::universe
