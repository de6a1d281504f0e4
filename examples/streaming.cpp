// Streams a moon into an engine that knows nothing of Offstage, from orbit down to the ground.

#include <cmath>
#include <cstdio>
#include <offstage/universe/streamer.hpp>
#include <offstage/universe/tasks.hpp>
#include <utility>
#include <vector>

using namespace std::chrono_literals;
using namespace offstage::universe;

namespace {

/// Stands for a renderer with an array of height textures, and one grid that it draws many times.
class Engine {
 public:
  static constexpr int texture_side = 69;

  void write_layer(int layer, std::vector<float> texels) {
    if (layer >= std::ssize(layers_)) layers_.resize(layer + 1);
    layers_[layer] = std::move(texels);
  }

  void begin_frame() { instances_.clear(); }
  void draw_grid(Region place, int layer) { instances_.emplace_back(place, layer); }

  /// The height of the nearest vertex that the last frame drew, as its vertex shader would find it.
  double drawn_height(Vec3 toward) const {
    for (const auto& [place, layer] : instances_) {
      const auto [region, s, t] = locate(toward, place.level);
      if (region != place) continue;
      return layers_[layer][(std::lround(t * 64) + 2) * texture_side + std::lround(s * 64) + 2];
    }
    return NAN;
  }

 private:
  std::vector<std::vector<float>> layers_;
  std::vector<std::pair<Region, int>> instances_;
};

}  // namespace

int main() {
  const SurfaceParameters moon = make_surface(seed_from_text("Selene"), BodyKind::moon);
  Engine engine;

  offstage::Pool pool{offstage::threads(tasks())};
  Preparer preparer(pool);
  HeightfieldSource source(preparer);
  source.add(PoolTiles(pool));
  Streamer streamer(source, [&](int slot, Heightfield tile) {
    engine.write_layer(slot, tile.elevations.release());
  });
  if (!streamer.retarget(moon)) return 1;

  const Vec3 site{1, 0, 0};
  const double ground = ground_elevation(moon, site).value();
  View view{.forward = {-1, 0.5, 0}, .up = {1, 0, 0}};
  for (double altitude = 1e6; altitude > 2 || !streamer.stats().converged;) {
    altitude = std::fmax(altitude * 0.9, 2);
    view.eye = {moon.grammar.meanRadius + ground + altitude, 0, 0};
    pool.inbox().wait(2ms);  // An engine waits for its display instead.

    pool.pump(0.3ms);
    engine.begin_frame();
    for (const DrawnTile& tile : streamer.update(view, 16ms)) {
      engine.draw_grid(tile.region, tile.slot);
    }
    if (streamer.error()) return 1;
  }

  const StreamerStats& stats = streamer.stats();
  std::printf("%d tiles in view and %d out of it, down to level %d\n", stats.drawn, stats.culled,
              stats.deepest_level);
  // The ground that is drawn is the ground that physics stands on.
  return std::abs(engine.drawn_height(site) - ground) < 1.25 ? 0 : 1;
}
