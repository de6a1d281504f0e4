#include "offstage/universe/heightfield.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "kernel/kernel.hpp"
#include "limits.hpp"
#include "tile.hpp"

namespace offstage::universe {
namespace {

/// The sketch of the surface that a worker saw last.
struct SketchMemo {
  std::optional<Sketch> sketch;
};

Result<Heightfield> generate(const SurfaceParameters& surface, const HeightfieldRequest& request,
                             SketchMemo& memo) {
  const Result<void> valid = validate(surface).and_then([&] { return validate(request); });
  if (!valid) return std::unexpected(valid.error());
  if (!memo.sketch || memo.sketch->surface != surface) memo.sketch.emplace(surface);
  return make_tile(*memo.sketch, request, gather_for_tile(*memo.sketch, request));
}

}  // namespace

Result<Heightfield> generate_heightfield(const SurfaceParameters& surface,
                                         const HeightfieldRequest& request) {
  SketchMemo memo;
  return generate(surface, request, memo);
}

Result<double> ground_elevation(const SurfaceParameters& surface, Vec3 toward) {
  if (const Result<void> valid = validate(surface); !valid) return std::unexpected(valid.error());
  const double longest = std::max({std::abs(toward.x), std::abs(toward.y), std::abs(toward.z)});
  if (!std::isfinite(toward.x) || !std::isfinite(toward.y) || !std::isfinite(toward.z) ||
      longest == 0) {
    return failure("the direction must be finite and not zero");
  }
  const Vec3 on_cube = toward / longest;
  Patch patch{.count = widest_vector};
  patch.x.fill(on_cube.x);
  patch.y.fill(on_cube.y);
  patch.z.fill(on_cube.z);
  compute_patch(Sketch(surface), {}, Field::canonical, patch);
  return patch.ground[0];
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): a task takes its request by value.
Result<Heightfield> GenerateHeightfield::run(Request request, Context& context) {
  return generate(request.surface, request.request, context.local<SketchMemo>());
}

GenerateHeightfield::Request GenerateHeightfield::example() {
  return {.surface = make_surface(seed_from_text("example"), BodyKind::moon),
          .request = {
              .region = {.face = 4, .level = 6, .i = 20, .j = 41}, .resolution = 5, .border = 0}};
}

}  // namespace offstage::universe
