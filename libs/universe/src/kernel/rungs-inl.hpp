// Included once for each of Highway's targets.
#if defined(OFFSTAGE_UNIVERSE_RUNGS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFSTAGE_UNIVERSE_RUNGS_INL
#undef OFFSTAGE_UNIVERSE_RUNGS_INL
#else
#define OFFSTAGE_UNIVERSE_RUNGS_INL
#endif

#include <span>

#include "kernel/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace offstage::universe::HWY_NAMESPACE {

// The two routes from a rung to the balls that hold a sample. Each hands a `Stamp` the same discs
// in the same order, and a stamp adds exactly zero outside a disc, so they give the same bits.

/// A sample's place in the disc that a ball cuts from the ground.
struct Disc {
  /// 1 - (distance / radius)^2: 1 in the middle, and 0 at the edge and beyond.
  Real inward;
  /// In the ball's units.
  Real radius;
};

/// `offset` leads from the sample to the ball's centre, and `up` is the sample's direction.
HWY_INLINE Disc cut(Point offset, Point up, Real ball_radius) {
  const Real radius_squared = at_least(square(ball_radius) - square(dot(offset, up)), 1e-12);
  return {saturate((square(ball_radius) - dot(offset, offset)) / radius_squared),
          hn::Sqrt(radius_squared)};
}

/// A second hash, whose top bytes are a ball's size and its freshness.
HWY_INLINE Word traits_of(Word hash) { return hash * word(recipe::hash::first_round); }

/// In cells, and under a half.
HWY_INLINE Real radius_of(Word traits) {
  constexpr double least = recipe::craters::least_size / 2;
  return least + byte_of<3>(traits) * ((0.5 - least) / 256);
}

HWY_INLINE Real freshness_of(Word traits) { return byte_of<2>(traits) * (1.0 / 255); }

template <class Stamp>
void stamp_gathered(const Rung& rung, std::span<const Crater> craters, const Points& at,
                    const Stamp& stamp) {
  const double scale = rung.cells_per_radius;
  const Ball patch{at.bounds.centre * scale, at.bounds.radius * scale};
  for (const Crater& crater : craters) {
    if (!crater.extent.touches(patch)) continue;
    const Word traits = traits_of(word(crater.hash));
    const Real radius = radius_of(traits);
    const Real freshness = freshness_of(traits);
    const Point centre = point(crater.extent.centre);
    for (int i = 0; i < at.count; i += lanes) {
      const Point up = load(at, i);
      const Point offset = centre - up * real(scale);
      if (hn::AllFalse(Reals(), dot(offset, offset) < square(radius))) continue;
      stamp(i, cut(offset, up, radius), freshness);
    }
  }
}

/// The eight cells round the lattice point nearest to each sample: no other's ball can reach it.
struct Surroundings {
  /// For each axis, the lower cell's part of the hash.
  std::array<ColumnOf<std::uint32_t>, 3> keys;
  /// For each axis, from the sample to the lowest place that cell's ball may take, in 256ths.
  std::array<ColumnOf<float>, 3> offsets;
  /// Bit x + 2y + 4z is set if that cell has a ball which may hold the sample.
  ColumnOf<std::uint32_t> candidates;
};

inline void locate_cells(const Rung& rung, const Points& at, Surroundings& around) {
  const hn::Rebind<float, Reals> floats;
  const std::array<const Column*, 3> axes{&at.x, &at.y, &at.z};
  for (int axis = 0; axis < 3; ++axis) {
    const Word seed = word(axis == 0 ? rung.seed : 0);
    for (int i = 0; i < at.count; i += lanes) {
      const Real position = load(*axes[axis], i) * rung.cells_per_radius;
      const Real cell = nearest_whole(position) - 1;
      hn::Store(to_word(cell) * word(recipe::hash::axes[axis]) + seed, Words(),
                around.keys[axis].data() + i);
      hn::Store(hn::DemoteTo(floats, (cell - position) * 256 + 0.5), floats,
                around.offsets[axis].data() + i);
    }
  }
}

/// Few of the eight balls hold a sample. This rules the rest out in 32-bit lanes, twice as many at
/// a time. It errs towards keeping a ball, so its rounding reaches no result.
inline void find_candidates(const Rung& rung, int count, Surroundings& around) {
  const hn::ScalableTag<std::uint32_t> words;
  const hn::ScalableTag<std::int32_t> integers;
  const hn::ScalableTag<float> floats;
  const auto threshold = hn::Set(words, rung.threshold);
  for (int i = 0; i < count; i += hn::MaxLanes(words)) {
    auto candidates = hn::Zero(words);
    HWY_UNROLL(8)
    for (std::uint32_t corner = 0; corner < 8; ++corner) {
      auto key = hn::Zero(words);
      HWY_UNROLL(3)
      for (int axis = 0; axis < 3; ++axis) {
        key = key ^ (hn::Load(words, around.keys[axis].data() + i) +
                     hn::Set(words, ((corner >> axis) & 1) * recipe::hash::axes[axis]));
      }
      const auto hash = scrambled(key);
      auto spare = hn::Set(floats, 128.5F * 128.5F);
      HWY_UNROLL(3)
      for (int axis = 0; axis < 3; ++axis) {
        const auto jitter = hn::ShiftRightSame(hash, 8 * axis) & hn::Set(words, 255);
        const auto offset = hn::Load(floats, around.offsets[axis].data() + i) +
                            hn::Set(floats, static_cast<float>(((corner >> axis) & 1) * 256)) +
                            hn::ConvertTo(floats, hn::BitCast(integers, jitter));
        spare = spare - offset * offset;
      }
      const auto near = hn::RebindMask(words, spare > hn::Zero(floats));
      candidates = candidates | hn::IfThenElseZero(hn::AndNot(hash > threshold, near),
                                                   hn::Set(words, 1U << corner));
    }
    hn::Store(candidates, words, around.candidates.data() + i);
  }
}

/// All ones in the lanes where `bits` has any of `mask`.
HWY_INLINE Word any_of(Word bits, std::uint32_t mask) {
  return hn::VecFromMask(Words(), (bits & word(mask)) != word(0));
}

/// From the nearest lattice point to a ball's centre, along one axis. It is exact.
template <int axis>
HWY_INLINE Real jitter_of(Word hash, Word upper) {
  const Word steps = (hn::ShiftRight<8 * axis>(hash) & word(255)) | (upper & word(256));
  return (to_real(steps) - 255.5) * (1.0 / 256);
}

HWY_INLINE Word key_part(const Surroundings& around, int axis, int i, Word upper) {
  return hn::Load(Words(), around.keys[axis].data() + i) + (upper & word(recipe::hash::axes[axis]));
}

template <class Stamp>
void stamp_hashed(const Rung& rung, const Points& at, const Stamp& stamp) {
  Surroundings around;
  locate_cells(rung, at, around);
  find_candidates(rung, at.count, around);
  for (int i = 0; i < at.count; i += lanes) {
    Word left = hn::Load(Words(), around.candidates.data() + i);
    // Each lane takes its own lowest candidate, until none has any left.
    while (!hn::AllTrue(Words(), left == word(0))) {
      const Word corner = hn::AndNot(left - word(1), left);
      left = left ^ corner;
      const Word x = any_of(corner, 0b10101010);
      const Word y = any_of(corner, 0b11001100);
      const Word z = any_of(corner, 0b11110000);
      const Word hash = scrambled(key_part(around, 0, i, x) ^ key_part(around, 1, i, y) ^
                                  key_part(around, 2, i, z));
      const Word traits = traits_of(hash);
      const Real radius = radius_of(traits) * at_most(to_real(corner), 1);

      const Point up = load(at, i);
      const Point position = up * real(rung.cells_per_radius);
      const Point centre =
          nearest_whole(position) +
          Point{jitter_of<0>(hash, x), jitter_of<1>(hash, y), jitter_of<2>(hash, z)};
      stamp(i, cut(centre - position, up, radius), freshness_of(traits));
    }
  }
}

}  // namespace offstage::universe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
