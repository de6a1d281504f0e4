#pragma once

#include <string>

#include "offstage/universe/detail/recipe.hpp"
#include "planet_shaders.hpp"

namespace offstage::planet::detail {

/// shaders/noise.wgsl, with the constants that it needs.
inline std::string noise_code() {
  using namespace universe::recipe::hash;
  const auto word = [](std::uint32_t value) { return std::to_string(value) + "u"; };
  return "const hash_axes = vec3u(" + word(axes[0]) + ", " + word(axes[1]) + ", " + word(axes[2]) +
         ");\nconst hash_first_round = " + word(first_round) +
         ";\nconst hash_second_round = " + word(second_round) + ";\n" + wgsl::noise;
}

}  // namespace offstage::planet::detail
