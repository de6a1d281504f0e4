#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "offstage/planet/render_link.hpp"
#include "offstage/registry.hpp"
#include "offstage/render/reports.hpp"
#include "offstage/universe/streamer.hpp"

namespace offstage::planet {

/// What a flight's pool has to serve: `universe::tasks()`, and `BakeAtmosphere`.
Registry tasks();

/// Where the sun stands over a site, in degrees.
struct Sun {
  /// Clockwise from north.
  double azimuth = 0;
  /// Above the horizon, from -90 to 90.
  double elevation = 0;

  bool operator==(const Sun&) const = default;
};

struct Destination {
  std::string name{};
  /// The body to generate. With a `terrain` it gives only the air, the colours and the climate,
  /// which are the Earth's if it is left as it is.
  universe::SurfaceParameters surface{};
  /// Where the descent ends. With none, it picks a place with something to see.
  std::optional<universe::LatLon> site{};
  /// A place that the eye faces from that site. With none, it faces north.
  std::optional<universe::LatLon> facing{};
  /// The metres above the ground or the water at which it ends. At least 2.
  double altitude = 400;
  /// How long it takes. With 0 the eye is there at once.
  Milliseconds duration = std::chrono::seconds(12);
  /// Ground of your own, with a radius from 1 km to 100,000 km. Its jobs must settle in the inbox
  /// of the flight's pool.
  std::optional<universe::Terrain> terrain{};
  /// With none, it is low and to one side, which shows the relief best.
  std::optional<Sun> sun{};
};

/// The worlds that can be landed on round the nearest stars, the nearest first.
Job<std::vector<Destination>> nearby_worlds(Pool& pool, universe::Seed seed);

/// What the pilot does in one frame. Any of it ends the descent. A number that is not finite counts
/// as 0.
struct Controls {
  /// From -1 to 1, or further for haste. The speed goes with the height above the ground.
  double forward = 0;
  double right = 0;
  double up = 0;
  /// In radians.
  double turn_right = 0;
  double look_up = 0;

  bool operator==(const Controls&) const = default;
};

struct FlightOptions {
  /// Of the sky.
  universe::Seed seed{};
  /// Four samples a pixel. Leave it off on a software adapter.
  bool multisample = true;
  /// The rest are a `Streamer`'s. A slot takes 72 KiB on the GPU, and the render worker keeps a
  /// smaller copy. At most 4,096.
  int slots = 2048;
  /// Near the ground. From high up, cells are up to five times finer.
  double cell_pixels = universe::Detail().cell_pixels;
  /// While the source's kind is "gpu", and otherwise.
  universe::Pace gpu_pace{64, 256, Milliseconds(0.6)};
  universe::Pace pace{.delivery = Milliseconds(0.22)};
  /// As in a graph. With either, the picture is drawn smaller and then upscaled.
  float render_scale = 1;
  std::optional<render::DynamicResolution> dynamic_resolution{};
  /// Of the tone curve. Above 1 it needs a canvas with extended range.
  float headroom = 1;
};

struct FlightStatus {
  /// Empty between worlds.
  std::string world{};
  universe::LatLon place{};
  /// In metres above the ground or the water.
  double altitude = 0;
  bool descending = false;
  /// Over the site of the descent.
  Sun sun{};
  /// The picture will not change until the pilot moves: every tile is there, and so is the haze.
  bool settled = false;
  /// Why it will not settle: this world could not be prepared, or a tile or the haze made.
  std::optional<Error> error{};
};

/// A camera that comes down to a planet, and all that it sees, drawn by the render worker.
///
///     Flight flight(pool, source, link);
///     flight.start();
///     flight.visit({.surface = make_surface(seed, BodyKind::ocean)});
///     while (running) { pool.pump(0.3ms); flight.frame(step, size, controls); }
///
/// It belongs to the thread of the pool's inbox, into which the source and the link must deliver
/// too, and never blocks. All three must outlive it.
class Flight {
 public:
  /// Throws `std::invalid_argument` for an option that is out of range, or for another inbox.
  Flight(Pool& pool, universe::HeightfieldSource& source, RenderLink& link,
         const FlightOptions& options = {});
  /// For destinations that have a `terrain`.
  Flight(Pool& pool, RenderLink& link, const FlightOptions& options = {});
  Flight(const Flight&) = delete;
  Flight& operator=(const Flight&) = delete;
  /// The renderer keeps the last picture, with its rows and textures.
  ~Flight();

  /// Builds the pipelines and surveys the sky, once. Frames do nothing until it has succeeded.
  /// `extend` may add passes to the graph, which ends on the canvas; its other names may change.
  Job<void> start(const std::function<void(render::Graph&)>& extend = {});

  /// Leaves, and begins a descent from orbit. If the destination is not valid, nothing changes.
  Result<void> visit(Destination destination);
  /// Cancels all the work for this world.
  void leave();

  /// Moves the sun, until the next visit. Its elevation is kept in range, and a number that is not
  /// finite changes nothing.
  void set_sun(Sun sun);

  /// Call it once a frame, after pumping. `step` is the time since the last call, and `size` is the
  /// canvas's.
  void frame(Milliseconds step, render::Size size, const Controls& controls = {});

  /// The parts of the last frame's ground that no tile covered, by a `universe::HoleCounter`. It is
  /// a check, which may take longer than the frame did. 0 until a world's first tiles are drawn.
  int count_holes();

  FlightStatus status() const;
  const universe::Streamer& streamer() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace offstage::planet
