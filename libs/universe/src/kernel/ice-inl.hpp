// Included once for each of Highway's targets.
#if defined(OFFSTAGE_UNIVERSE_ICE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFSTAGE_UNIVERSE_ICE_INL
#undef OFFSTAGE_UNIVERSE_ICE_INL
#else
#define OFFSTAGE_UNIVERSE_ICE_INL
#endif

#include "kernel/noise-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace offstage::universe::HWY_NAMESPACE {

/// A sample's Voronoi cell among points jittered on a lattice.
struct Block {
  /// From -1 to 1.
  Real height;
  /// 0 at the cell's edge, where the height jumps, and 1 well inside.
  Real inside;
};

HWY_INLINE Block find_block(const Octave& lattice, Point at) {
  using namespace recipe::ice;
  const Point position = lattice_position(lattice, at);
  const Point cell = nearest_whole(position);
  const CellKey key = key_of(cell, lattice.seed);
  Real nearest = real(9);
  Real second = real(9);
  Real height = real(0);
  for (int k = 0; k < 27; ++k) {
    const int x = k % 3 - 1;
    const int y = k / 3 % 3 - 1;
    const int z = k / 9 - 1;
    const Word hash = scrambled(key.offset_by(x, y, z));
    const Point jitter{byte_of<0>(hash), byte_of<1>(hash), byte_of<2>(hash)};
    const Vec3 lowest{x - block_jitter / 2, y - block_jitter / 2, z - block_jitter / 2};
    const Point offset = (cell - position) + point(lowest) + jitter * real(block_jitter / 255);
    const Real distance = dot(offset, offset);
    height = hn::IfThenElse(distance < nearest, to_real(hash), height);
    second = hn::Min(second, hn::Max(nearest, distance));
    nearest = hn::Min(nearest, distance);
  }
  return {height * 0x1p-31, ramp(second - nearest, 0, block_margin)};
}

inline void add_ice(const Sketch& sketch, Canvas& canvas) {
  using namespace recipe::ice;
  const Points& at = canvas.warped;
  const double metres = sketch.metres(&BandShares::ice);
  const Column grooves_here = ridged(sketch.grooves, at);
  for (int i = 0; i < at.count; i += lanes) {
    // The crust has broken into blocks in some places, and is drawn into grooves in the rest.
    const Real broken = ramp(load(canvas.tint, i), 0.05, 0.35);
    const Block block = find_block(sketch.blocks, load(at, i));
    const Real rafts = block.inside * (0.6 + 0.4 * block.height) - 0.5;
    const Real grooved = (load(grooves_here, i) - 0.4) * (1 - 0.7 * broken);
    add(canvas.ground, i, (rafts * broken * block_height + grooved * groove_height) * metres);
    add(canvas.stain, i, broken * (0.6 - 0.4 * block.inside));
  }
  Column values;
  for (const Octave& octave : sketch.troughs) {
    noise(octave, at, values);
    const double width =
        trough_width * octave.amplitude * octave.frequency / sketch.troughs.front().frequency;
    for (int i = 0; i < at.count; i += lanes) {
      const Real across = hn::Abs(load(values, i) + load(canvas.grain, i) * (0.15 * width));
      const Real shoulders = ramp(across, width, 0.2 * width);
      const Real floor = ramp(across, 0.4 * width, 0);
      add(canvas.ground, i, (shoulders * 0.5 - floor) * (trough_depth * octave.amplitude * metres));
      add(canvas.stain, i, shoulders * octave.amplitude * 0.7);
    }
  }
}

}  // namespace offstage::universe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
