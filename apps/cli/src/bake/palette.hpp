#pragma once

#include "bake/cube_map.hpp"
#include "offstage/universe/surface.hpp"

/// The colours of a map before it is lit. Any thread may call these.
namespace offstage::cli::bake {

/// sRGB, from 0 to 255.
struct Colour {
  float red = 0;
  float green = 0;
  float blue = 0;
};

inline Colour mix(Colour from, Colour to, float share) {
  return {from.red + (to.red - from.red) * share, from.green + (to.green - from.green) * share,
          from.blue + (to.blue - from.blue) * share};
}

/// `ground.metres` is above the sea.
Colour sea_colour(const Ground& ground);
Colour land_colour(const Ground& ground);

/// For a body with no sea, whose heights are tinted by how they compare with the rest of it.
Colour dry_colour(universe::BodyKind kind, const Ground& ground, const Survey& survey);

}  // namespace offstage::cli::bake
