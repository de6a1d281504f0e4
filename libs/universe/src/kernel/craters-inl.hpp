// Included once for each of Highway's targets.
#if defined(OFFSTAGE_UNIVERSE_CRATERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OFFSTAGE_UNIVERSE_CRATERS_INL
#undef OFFSTAGE_UNIVERSE_CRATERS_INL
#else
#define OFFSTAGE_UNIVERSE_CRATERS_INL
#endif

#include "kernel/noise-inl.hpp"
#include "kernel/rungs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace offstage::universe::HWY_NAMESPACE {

/// A crater's height, in the disc's units. It is exactly zero outside the disc.
HWY_INLINE Real crater_height(const Disc& disc, const CraterShape& shape, Real freshness) {
  using namespace recipe::craters;
  // Heights are in depths until the end.
  constexpr double crest = rim / depth;
  // The square of the distance from the middle, in radii of the rim.
  const Real out = (1 - disc.inward) * (reach * reach);
  const Real wall = crest + (out - 1) * ((1 + crest) * shape.steepness);
  const Real floor = square(at_least(1 - out * 18, 0)) * shape.peak - 1;
  const Real bowl = 0 - soft_min(0 - wall, 0 - floor, real(0.25));

  const Real apron = disc.inward * (reach * reach / (reach * reach - 1));
  const Real apron_2 = square(apron);
  const Real ejecta = apron_2 * (0.2 * crest + (0.8 * crest) * square(apron_2) * apron_2);

  // With age, a crater fills in and its rim rounds off.
  const Real profile = soft_min(bowl, ejecta, 0.7 - 0.6 * freshness);
  const Real kept = worn_depth + (1 - worn_depth) * square(freshness) * freshness;
  return profile * kept * disc.radius * (2 * shape.depth / reach);
}

struct CraterStamp {
  Rung rung;
  Column* metres;
  Column* ejecta;

  HWY_INLINE void operator()(int i, const Disc& disc, Real freshness) const {
    add(*metres, i, crater_height(disc, rung.shape, freshness) * rung.cell_metres);
    // Only the youngest are still bright.
    add(*ejecta, i, square(square(at_least(freshness * 5 - 4, 0) * disc.inward)));
  }
};

/// The metres that rungs `first` to `last` of the ladder add, before any limit.
inline Column stamp_ladder(const Sketch& sketch, const GatheredCraters& gathered, int first,
                           int last, Canvas& canvas) {
  Column metres{};
  for (int k = first; k < last; ++k) {
    const CraterStamp stamp{sketch.ladder[k], &metres, &canvas.ejecta};
    if (k < std::ssize(gathered)) {
      stamp_gathered(stamp.rung, gathered[k], canvas.at, stamp);
    } else {
      stamp_hashed(stamp.rung, canvas.at, stamp);
    }
  }
  return metres;
}

inline void add_basins(const Sketch& sketch, Canvas& canvas) {
  const Points& at = canvas.at;
  for (const Basin& basin : sketch.basins) {
    if (!basin.extent.touches(at.bounds)) continue;
    for (int i = 0; i < at.count; i += lanes) {
      const Point up = load(at, i);
      Disc disc = cut(point(basin.extent.centre) - up, up, real(basin.extent.radius));
      // The land it fell on makes the outline ragged.
      const Real ragged = within(load(canvas.tint, i) + load(canvas.rugged, i) - 0.4, 1);
      disc.inward = disc.inward + disc.inward * (1 - disc.inward) * ragged * 0.45;
      const Real height = crater_height(disc, basin.shape, real(basin.freshness));
      add(canvas.impacts, i, height * sketch.surface.grammar.meanRadius);
    }
  }
}

inline void add_craters(const Sketch& sketch, const GatheredCraters& gathered, Canvas& canvas) {
  const Column metres = stamp_ladder(sketch, gathered, 0, sketch.canonical_rungs, canvas);
  const double limit = sketch.metres(&BandShares::craters);
  const Grammar& grammar = sketch.surface.grammar;
  const double lava = sketch.sea ? 0 : grammar.craterDensity * (1 - grammar.iciness);
  const double lava_line = recipe::craters::lava_line * sketch.metres(&BandShares::continents);
  const double shore = 0.025 * sketch.surface.maxElevation;
  for (int i = 0; i < canvas.at.count; i += lanes) {
    const Real lowland = load(canvas.ground, i) + load(canvas.impacts, i) * 0.5 - lava_line;
    add(canvas.basalt, i, ramp(lowland + load(metres, i) * 0.2, shore, -shore) * (0.85 * lava));
    // Lava has half buried what was there before it.
    const Real exposed = 1 - ramp(lowland, shore, -shore) * (0.5 * lava);
    add(canvas.ground, i, soft_limit(load(canvas.impacts, i) + load(metres, i) * exposed, limit));
  }
}

/// Detail too small for physics: the last rungs, and grit.
inline void add_tail(const Sketch& sketch, const GatheredCraters& gathered, Canvas& canvas) {
  using namespace recipe::tail;
  const Column metres = stamp_ladder(sketch, gathered, sketch.canonical_rungs,
                                     static_cast<int>(sketch.ladder.size()), canvas);
  const Column grit = fractal(sketch.grit, canvas.at);
  for (int i = 0; i < canvas.at.count; i += lanes) {
    const Real tail =
        soft_limit(load(metres, i), crater_limit) + within(load(grit, i), 2) * grit_height;
    // It fades out at the shore, so that tiles and physics agree on what is land.
    const Real from_water = hn::Abs(load(canvas.ground, i) - load(canvas.water, i));
    add(canvas.ground, i, tail * at_most(from_water * 0.5, 1));
  }
}

}  // namespace offstage::universe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
