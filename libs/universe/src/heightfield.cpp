#include "offstage/universe/heightfield.hpp"

#include <algorithm>
#include <cmath>

#include "offstage/universe/detail/limits.hpp"
#include "offstage/universe/detail/memo.hpp"
#include "sampling.hpp"
#include "tile.hpp"

namespace offstage::universe {

Result<Heightfield> generate_heightfield(const SurfaceParameters& surface,
                                         const HeightfieldRequest& request,
                                         const Shared<Drainage>& drainage) {
  return validate(surface)
      .and_then([&] { return validate(request); })
      .and_then([&] { return sketch_of(surface, drainage); })
      .transform([&](const Sketch* sketch) {
        return make_tile(*sketch, request, gather_for_tile(*sketch, request));
      });
}

Result<double> ground_elevation(const SurfaceParameters& surface, Vec3 toward) {
  if (const Result<void> valid = validate(surface); !valid) return std::unexpected(valid.error());
  const double longest = std::max({std::abs(toward.x), std::abs(toward.y), std::abs(toward.z)});
  if (!std::isfinite(toward.x) || !std::isfinite(toward.y) || !std::isfinite(toward.z) ||
      longest == 0) {
    return failure("the direction must be finite and not zero");
  }
  return sketch_of(surface).transform([&](const Sketch* sketch) {
    return sample(*sketch, Field::canonical, std::array{toward / longest}).front().ground;
  });
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): a task takes its request by value.
Result<Heightfield> GenerateHeightfield::run(Request request, Context& /*context*/) {
  return generate_heightfield(request.surface, request.request, request.drainage);
}

GenerateHeightfield::Request GenerateHeightfield::example() {
  return {.surface = make_surface(seed_from_text("example"), BodyKind::moon),
          .request = {
              .region = {.face = 4, .level = 6, .i = 20, .j = 41}, .resolution = 5, .border = 0}};
}

}  // namespace offstage::universe
