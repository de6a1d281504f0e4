#pragma once

#include <algorithm>
#include <array>

#include "offstage/universe/detail/portable_math.hpp"
#include "offstage/universe/streamer.hpp"
#include "stream/quadtree.hpp"

namespace offstage::universe {

/// The four sides of a view. One with no direction sees everything.
class Frustum {
 public:
  Frustum(const View& view, double radius) : eye_(view.eye), radius_(radius) {
    const Vec3 side = cross(view.forward, view.up);
    const bool has_direction = length(side) > 0;
    if (!has_direction) return;
    const Vec3 forward = normalized(view.forward);
    const Vec3 right = normalized(side);
    const Vec3 up = cross(right, forward);
    const double rise = view.lens.height / 2 / view.lens.pixels_per_radian();
    const Vec3 tall = forward * rise;
    const Vec3 wide = forward * (rise * view.aspect);
    inward_ = {normalized(tall + up), normalized(tall - up), normalized(wide + right),
               normalized(wide - right)};
  }

  /// Whether any of a node's ground may be in view, if it lies between those elevations.
  bool sees(const Quadtree::Node& node, double lowest, double highest) const {
    // A chord is at most this many times the sine of its angle, up to the width of a face.
    constexpr double chord = 1.13;
    const Vec3 middle = node.centre * (radius_ + (lowest + highest) / 2) - eye_;
    const double reach = (radius_ + highest) * node.spread * chord + (highest - lowest) / 2;
    return std::ranges::none_of(inward_, [&](Vec3 normal) { return dot(normal, middle) < -reach; });
  }

 private:
  Vec3 eye_;
  double radius_;
  std::array<Vec3, 4> inward_{};
};

}  // namespace offstage::universe
