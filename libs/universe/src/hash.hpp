#pragma once

#include <cstdint>

#include "offstage/universe/detail/portable_math.hpp"
#include "offstage/universe/detail/recipe.hpp"
#include "offstage/universe/surface.hpp"

namespace offstage::universe {

/// A bijection in which every bit of the input reaches every bit of the output.
constexpr std::uint32_t scramble(std::uint32_t h) {
  h = (h ^ (h >> 16)) * recipe::hash::first_round;
  h = (h ^ (h >> 15)) * recipe::hash::second_round;
  return h ^ (h >> 16);
}

/// A sequence of draws that belongs to one address. Argument order is unspecified in C++, so draw
/// at most once in an expression, or inside braces.
class Draws {
 public:
  explicit Draws(const Seed& seed) : seed_(seed) {}

  std::uint32_t bits() {
    std::uint32_t h = ++count_;
    for (const std::uint32_t word : seed_.words) h = scramble(h + word);
    return h;
  }

  double between(double low, double high) { return mix(low, high, bits() * 0x1p-32); }

  Vec3 direction() {
    for (;;) {
      const Vec3 point{between(-1, 1), between(-1, 1), between(-1, 1)};
      if (const double size = length(point); size > 0.1 && size < 1) return point / size;
    }
  }

 private:
  Seed seed_;
  std::uint32_t count_ = 0;
};

}  // namespace offstage::universe
