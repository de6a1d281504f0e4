// Included once for each of Highway's targets.
#if defined(OFFSTAGE_UNIVERSE_NOISE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFSTAGE_UNIVERSE_NOISE_INL
#undef OFFSTAGE_UNIVERSE_NOISE_INL
#else
#define OFFSTAGE_UNIVERSE_NOISE_INL
#endif

#include <array>

#include "kernel/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace offstage::universe::HWY_NAMESPACE {

// Gradient noise (Perlin, "Improving Noise", 2002), with gradients cut from a hash of the lattice
// point. It stays within about 1 of zero.

/// Gradients are left as 32-bit integers until the end.
inline constexpr double gradient_scale = 1.25 * 0x1p-31;

HWY_INLINE Point lattice_position(const Octave& octave, Point p) {
  return Point{dot(p, point(octave.axes[0])), dot(p, point(octave.axes[1])),
               dot(p, point(octave.axes[2]))} +
         point(octave.shift);
}

/// The gradients at the corners of each lane's cell.
class HashedCorners {
 public:
  HWY_INLINE HashedCorners(Point cell, std::uint32_t seed)
      : x_(to_word(cell.x) * word(recipe::hash::axes[0]) + word(seed)),
        y_(to_word(cell.y) * word(recipe::hash::axes[1])),
        z_(to_word(cell.z) * word(recipe::hash::axes[2])) {}

  HWY_INLINE Word key(std::uint32_t x, std::uint32_t y, std::uint32_t z) const {
    return (x_ + word(x * recipe::hash::axes[0])) ^ (y_ + word(y * recipe::hash::axes[1])) ^
           (z_ + word(z * recipe::hash::axes[2]));
  }

  HWY_INLINE Point gradient(int x, int y, int z) const {
    Word h = key(x, y, z);
    h = (h ^ hn::ShiftRight<16>(h)) * word(recipe::hash::first_round);
    return {to_real(h), to_real(hn::ShiftLeft<8>(h)), to_real(hn::ShiftLeft<16>(h))};
  }

 private:
  Word x_, y_, z_;
};

/// The same for a patch that lies in one cell, as most do in most octaves: hashed once for all.
class SharedCorners {
 public:
  HWY_INLINE SharedCorners(Point cell, std::uint32_t seed) {
    const HashedCorners hashed(cell, seed);
    for (int k = 0; k < 8; ++k) gradients_[k] = hashed.gradient(k & 1, (k >> 1) & 1, k >> 2);
  }

  HWY_INLINE Point gradient(int x, int y, int z) const { return gradients_[x + 2 * y + 4 * z]; }

 private:
  std::array<Point, 8> gradients_;
};

HWY_INLINE Real fade(Real t) { return t * t * t * (t * (t * 6 - 15) + 10); }
HWY_INLINE Real fade_slope(Real t) { return 30 * square(t * (1 - t)); }

struct Sloped {
  Real value;
  Point slope;
};

/// Where a caller wants only the value, the compiler drops the arithmetic of the slope.
template <Real Point::* axis>
HWY_INLINE Sloped blend_along(Point in_cell, const Sloped& a, const Sloped& b) {
  const Real share = fade(in_cell.*axis);
  const Real rise = b.value - a.value;
  Sloped blended{a.value + rise * share, a.slope + (b.slope - a.slope) * share};
  blended.slope.*axis = blended.slope.*axis + rise * fade_slope(in_cell.*axis);
  return blended;
}

template <class Corners>
HWY_INLINE Sloped noise_at_corner(const Corners& corners, Point in_cell, int x, int y, int z) {
  const Point gradient = corners.gradient(x, y, z);
  const Point offset{x != 0 ? in_cell.x - 1 : in_cell.x, y != 0 ? in_cell.y - 1 : in_cell.y,
                     z != 0 ? in_cell.z - 1 : in_cell.z};
  return {gradient.x * offset.x + (gradient.y * offset.y + gradient.z * offset.z), gradient};
}

template <class Corners>
HWY_INLINE Sloped noise_on_edge(const Corners& corners, Point in_cell, int y, int z) {
  return blend_along<&Point::x>(in_cell, noise_at_corner(corners, in_cell, 0, y, z),
                                noise_at_corner(corners, in_cell, 1, y, z));
}

template <class Corners>
HWY_INLINE Sloped noise_on_face(const Corners& corners, Point in_cell, int z) {
  return blend_along<&Point::y>(in_cell, noise_on_edge(corners, in_cell, 0, z),
                                noise_on_edge(corners, in_cell, 1, z));
}

/// `from_middle` is measured from the middle of the cell. The slope is per cell, in body axes.
template <bool with_slope, class Corners>
HWY_INLINE void store_noise(const Octave& octave, const Corners& corners, Point from_middle, int i,
                            Column& values, Points* slopes) {
  const Point in_cell = from_middle + point({0.5, 0.5, 0.5});
  const auto [value, slope] = blend_along<&Point::z>(in_cell, noise_on_face(corners, in_cell, 0),
                                                     noise_on_face(corners, in_cell, 1));
  store(values, i, value * gradient_scale);
  if constexpr (with_slope) {
    const Point per_radius = point(octave.axes[0]) * slope.x + point(octave.axes[1]) * slope.y +
                             point(octave.axes[2]) * slope.z;
    store(*slopes, i, per_radius * real(gradient_scale / octave.frequency));
  }
}

/// One octave at each point, not yet scaled by its amplitude.
template <bool with_slope = false>
HWY_NOINLINE void noise(const Octave& shared_octave, const Points& at, Column& values,
                        Points* slopes = nullptr) {
  // A copy, which the stores below cannot alias.
  const Octave octave = shared_octave;
  const int count = at.count;
  const Point middle = lattice_position(octave, point(at.bounds.centre));
  const Point middle_cell = nearest_whole(middle);
  const Point off = middle - middle_cell;
  const double furthest = hn::GetLane(hn::Max(hn::Max(Abs(off.x), Abs(off.y)), Abs(off.z)));
  if (furthest + at.bounds.radius * octave.frequency < 0.499) {
    const SharedCorners corners(middle_cell, octave.seed);
    for (int i = 0; i < count; i += lanes) {
      const Point position = lattice_position(octave, load(at, i));
      store_noise<with_slope>(octave, corners, position - middle_cell, i, values, slopes);
    }
    return;
  }
  for (int i = 0; i < count; i += lanes) {
    const Point position = lattice_position(octave, load(at, i));
    const Point cell = nearest_whole(position);
    store_noise<with_slope>(octave, HashedCorners(cell, octave.seed), position - cell, i, values,
                            slopes);
  }
}

inline Column fractal(const Octaves& octaves, const Points& at) {
  Column sum{};
  Column values;
  for (const Octave& octave : octaves) {
    noise(octave, at, values);
    for (int i = 0; i < at.count; i += lanes) add(sum, i, load(values, i) * octave.amplitude);
  }
  return sum;
}

/// Crests where the noise crosses zero, from 0 to 1. Each octave grows on the crests of the last,
/// which leaves the valleys smooth.
inline Column ridged(const Octaves& octaves, const Points& at) {
  double total = 0;
  for (const Octave& octave : octaves) total += octave.amplitude;
  Column sum{};
  Column values;
  Column footing;
  footing.fill(1);
  for (const Octave& octave : octaves) {
    noise(octave, at, values);
    for (int i = 0; i < at.count; i += lanes) {
      const Real crest = square(at_least(1 - 1.3 * hn::Abs(load(values, i)), 0)) * load(footing, i);
      add(sum, i, crest * (octave.amplitude / total));
      store(footing, i, at_most(0.25 + crest * 1.5, 1));
    }
  }
  return sum;
}

/// A fractal whose octaves are damped by the slope so far, as loose ground slides off a hillside.
inline Column eroded(const Octaves& octaves, const Points& at, double damping) {
  if (damping == 0) return fractal(octaves, at);
  Column sum{};
  Column values;
  Points slopes;
  Points so_far{};
  for (const Octave& octave : octaves) {
    noise<true>(octave, at, values, &slopes);
    for (int i = 0; i < at.count; i += lanes) {
      const Point slope = load(so_far, i);
      const Real kept = 1 / (1 + damping * dot(slope, slope));
      add(sum, i, load(values, i) * kept * octave.amplitude);
      store(so_far, i, slope + load(slopes, i) * kept);
    }
  }
  return sum;
}

}  // namespace offstage::universe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
