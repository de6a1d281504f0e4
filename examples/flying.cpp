// Comes down to a moon with no window, and takes its tiles from a GPU if there is one.

#include <cstdio>
#include <offstage/planet/flight.hpp>
#include <offstage/planet/gpu_tiles.hpp>
#include <offstage/render.hpp>

using namespace std::chrono_literals;
using namespace offstage::planet;
using namespace offstage::universe;

int main() {
  const offstage::render::Size size{160, 90};
  offstage::Pool pool{offstage::threads(offstage::planet::tasks())};
  Preparer preparer(pool);
  HeightfieldSource source(preparer);
  source.add(std::make_shared<GpuTiles>(pool.inbox()));
  source.add(PoolTiles(pool));

  offstage::render::Renderer renderer({.size = size, .inbox = &pool.inbox()});
  RendererLink link(renderer);
  Flight flight(pool, source, link);
  if (!flight.start().get()) return 1;
  const SurfaceParameters moon = make_surface(seed_from_text("example"), BodyKind::moon);
  if (!flight.visit({.surface = moon, .altitude = 5000, .duration = 1s})) return 1;

  while (!flight.status().settled) {
    if (flight.status().error) return 1;
    pool.pump(0.3ms);
    flight.frame(16ms, size);
    pool.inbox().wait(16ms);
  }
  const StreamerStats& tiles = flight.streamer().stats();
  std::printf("%d tiles in view, from the %s\n", tiles.drawn, tiles.producer.c_str());
  return tiles.drawn > 0 && tiles.holes == 0 && renderer.draw_frame().get().value_or(false) ? 0 : 1;
}
