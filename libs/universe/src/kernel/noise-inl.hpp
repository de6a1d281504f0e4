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

/// What a lattice point is hashed from, with one part for each axis.
struct CellKey {
  Word x, y, z;

  HWY_INLINE Word offset_by(std::uint32_t dx, std::uint32_t dy, std::uint32_t dz) const {
    using recipe::hash::axes;
    return (x + word(dx * axes[0])) ^ (y + word(dy * axes[1])) ^ (z + word(dz * axes[2]));
  }
};

HWY_INLINE CellKey key_of(Point cell, std::uint32_t seed) {
  using recipe::hash::axes;
  return {to_word(cell.x) * word(axes[0]) + word(seed), to_word(cell.y) * word(axes[1]),
          to_word(cell.z) * word(axes[2])};
}

/// The hashes of the corners of each sample's cell. Corner x + 2y + 4z is at (x, y, z).
struct CornerHashes {
  std::array<ColumnOf<std::uint32_t>, 8> hashes;

  /// One round of mixing is enough for a gradient.
  HWY_INLINE void set(int i, const CellKey& key) {
    HWY_UNROLL(8)
    for (int corner = 0; corner < 8; ++corner) {
      const Word h = key.offset_by(corner & 1, (corner >> 1) & 1, corner >> 2);
      hn::Store((h ^ hn::ShiftRight<16>(h)) * word(recipe::hash::first_round), Words(),
                hashes[corner].data() + i);
    }
  }

  HWY_INLINE Point gradient(int i, int corner) const {
    const Word h = hn::Load(Words(), hashes[corner].data() + i);
    return {to_real(h), to_real(hn::ShiftLeft<8>(h)), to_real(hn::ShiftLeft<16>(h))};
  }
};

/// For a patch that lies in one cell, as most do in most octaves.
struct SharedCorners {
  std::array<Point, 8> gradients;

  HWY_INLINE Point gradient(int /*i*/, int corner) const { return gradients[corner]; }
};

HWY_INLINE Real fade(Real t) { return (t * t * t) * (t * (t * 6 - 15) + 10); }
HWY_INLINE Real fade_slope(Real t) { return 30 * square(t * (1 - t)); }

/// Where a sample is in its cell, from 0 to 1, and the weight of the far corners.
struct Place {
  Point in_cell, share;
};

struct Places {
  Points in_cell, share;

  HWY_INLINE void set(int i, Point from_middle) {
    const Point p = from_middle + point({0.5, 0.5, 0.5});
    store(in_cell, i, p);
    store(share, i, {fade(p.x), fade(p.y), fade(p.z)});
  }
};

struct Sloped {
  Real value;
  Point slope;
};

/// Where a caller wants only the value, the compiler drops the arithmetic of the slope.
template <Real Point::* axis>
HWY_INLINE Sloped blend_along(const Place& place, const Sloped& a, const Sloped& b) {
  const Real share = place.share.*axis;
  const Real rise = b.value - a.value;
  Sloped blended{a.value + rise * share, a.slope + (b.slope - a.slope) * share};
  blended.slope.*axis = blended.slope.*axis + rise * fade_slope(place.in_cell.*axis);
  return blended;
}

HWY_INLINE Sloped noise_at_corner(Point gradient, Point in_cell, int corner) {
  const Point offset{(corner & 1) != 0 ? in_cell.x - 1 : in_cell.x,
                     (corner & 2) != 0 ? in_cell.y - 1 : in_cell.y,
                     (corner & 4) != 0 ? in_cell.z - 1 : in_cell.z};
  return {dot(gradient, offset), gradient};
}

template <class Corners>
HWY_INLINE Sloped noise_on_edge(const Corners& corners, int i, const Place& place, int first) {
  return blend_along<&Point::x>(
      place, noise_at_corner(corners.gradient(i, first), place.in_cell, first),
      noise_at_corner(corners.gradient(i, first + 1), place.in_cell, first + 1));
}

template <class Corners>
HWY_INLINE Sloped noise_on_face(const Corners& corners, int i, const Place& place, int first) {
  return blend_along<&Point::y>(place, noise_on_edge(corners, i, place, first),
                                noise_on_edge(corners, i, place, first + 2));
}

/// The slope is per cell, in body axes.
template <bool with_slope, class Corners>
HWY_INLINE void blend_corners(const Octave& octave, const Corners& corners, const Places& places,
                              int count, Column& values, Points* slopes) {
  for (int i = 0; i < count; i += lanes) {
    const Place place{load(places.in_cell, i), load(places.share, i)};
    const auto [value, slope] = blend_along<&Point::z>(place, noise_on_face(corners, i, place, 0),
                                                       noise_on_face(corners, i, place, 4));
    store(values, i, value * gradient_scale);
    if constexpr (with_slope) {
      const Point per_radius = point(octave.axes[0]) * slope.x + point(octave.axes[1]) * slope.y +
                               point(octave.axes[2]) * slope.z;
      store(*slopes, i, per_radius * real(gradient_scale / octave.frequency));
    }
  }
}

/// One octave at each point, not yet scaled by its amplitude. It goes in short loops, because a
/// processor overlaps the iterations of those and stalls on the chain of one long one.
template <bool with_slope = false>
HWY_NOINLINE void noise(const Octave& octave, const Points& at, Column& values,
                        Points* slopes = nullptr) {
  const int count = at.count;
  const Point middle = lattice_position(octave, point(at.bounds.centre));
  const Point middle_cell = nearest_whole(middle);
  const Point off = middle - middle_cell;
  const double furthest = hn::GetLane(hn::Max(hn::Max(Abs(off.x), Abs(off.y)), Abs(off.z)));
  Places places;
  CornerHashes hashed;
  if (furthest + at.bounds.radius * octave.frequency < 0.499) {
    hashed.set(0, key_of(middle_cell, octave.seed));
    SharedCorners shared;
    for (int corner = 0; corner < 8; ++corner)
      shared.gradients[corner] = hashed.gradient(0, corner);
    for (int i = 0; i < count; i += lanes) {
      places.set(i, lattice_position(octave, load(at, i)) - middle_cell);
    }
    blend_corners<with_slope>(octave, shared, places, count, values, slopes);
    return;
  }
  Points cells;
  for (int i = 0; i < count; i += lanes) {
    const Point position = lattice_position(octave, load(at, i));
    const Point cell = nearest_whole(position);
    store(cells, i, cell);
    places.set(i, position - cell);
  }
  for (int i = 0; i < count; i += lanes) hashed.set(i, key_of(load(cells, i), octave.seed));
  blend_corners<with_slope>(octave, hashed, places, count, values, slopes);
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
