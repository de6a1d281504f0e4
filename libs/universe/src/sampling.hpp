#pragma once

#include <span>
#include <vector>

#include "kernel/kernel.hpp"

// The field at points that are no tile's.
namespace offstage::universe {

struct Sample {
  double ground = 0;
  /// It is dry here if this is not above the ground.
  double water = 0;
  /// The cover's wet channel, from 0 to 1, in the drawn field.
  double wet = 0;
};

/// Quickest if points that follow one another lie close together.
std::vector<Sample> sample(const Sketch& sketch, Field field, std::span<const Vec3> points);

/// Where the meanders carry each point.
std::vector<Vec3> meandered(const Sketch& sketch, std::span<const Vec3> points);

}  // namespace offstage::universe
