#include "kernel/kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "kernel/cover-inl.hpp"
#include "kernel/craters-inl.hpp"
#include "kernel/ice-inl.hpp"
#include "kernel/landforms-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace offstage::universe::HWY_NAMESPACE {
namespace {

void run_stage(recipe::Stage stage, const Sketch& sketch, const GatheredCraters& gathered,
               Canvas& canvas, Patch& patch) {
  using enum recipe::Stage;
  switch (stage) {
    case warp:
      return add_warp(sketch, canvas);
    case map:
      return read_map(sketch, canvas);
    case continents:
      return add_continents(sketch, canvas);
    case belts:
      return add_belts(sketch, canvas);
    case volcanoes:
      return add_volcanoes(sketch, canvas);
    case relief:
      return add_relief(sketch, canvas);
    case map_detail:
      return add_map_detail(sketch, canvas);
    case ice:
      return add_ice(sketch, canvas);
    case basins:
      return add_basins(sketch, canvas);
    case craters:
      return add_craters(sketch, gathered, canvas);
    case coast:
      return shape_coast(sketch, canvas);
    case budget:
      return keep_to_budget(sketch, canvas);
    case tail:
      return add_tail(sketch, gathered, canvas);
    case cover:
      return paint_cover(sketch, canvas, patch);
  }
}

void run_steps(const Sketch& sketch, const GatheredCraters& gathered, Field field, Patch& patch) {
  Canvas canvas;
  canvas.at.count = canvas.drifted.count = canvas.warped.count = patch.count;
  for (int i = 0; i < patch.count; i += lanes) {
    store(canvas.at, i, unit({load(patch.x, i), load(patch.y, i), load(patch.z, i)}));
  }
  measure(canvas.at);
  for (const recipe::Step& step : sketch.steps) {
    if (step.canonical || field == Field::drawn) {
      run_stage(step.stage, sketch, gathered, canvas, patch);
    }
  }
  // Targets differ on the sign of Min(0, -0). Adding zero clears it.
  for (int i = 0; i < patch.count; i += lanes) store(patch.ground, i, load(canvas.ground, i) + 0.0);
}

std::int64_t this_target() { return HWY_TARGET; }

}  // namespace
}  // namespace offstage::universe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offstage::universe {

HWY_EXPORT(run_steps);
HWY_EXPORT(this_target);

void compute_patch(const Sketch& sketch, const GatheredCraters& gathered, Field field,
                   Patch& patch) {
  HWY_DYNAMIC_DISPATCH(run_steps)(sketch, gathered, field, patch);
}

std::int64_t kernel_target() { return HWY_DYNAMIC_DISPATCH(this_target)(); }

}  // namespace offstage::universe
#endif
