#include "offstage/planet/flight.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "flight/destination.hpp"
#include "flight/site.hpp"
#include "offstage/compose.hpp"
#include "offstage/coroutine.hpp"
#include "offstage/scope.hpp"
#include "offstage/universe/holes.hpp"
#include "offstage/universe/survey.hpp"
#include "scene/graph.hpp"
#include "scene/scene.hpp"

namespace offstage::planet {
namespace {

using detail::Vec3;

/// A new world fades in over this many seconds, which also covers a tile's own fade.
constexpr double fade_in_seconds = 0.5;
/// A descent does not skip ahead for a frame that was longer than this, in seconds.
constexpr double longest_stride = 0.25;
/// WebGPU's default limit on layers allows no more.
constexpr int most_slots = 256 * detail::slots_across * detail::slots_across;

universe::StreamerOptions streaming_of(const FlightOptions& options) {
  if (options.slots > most_slots) {
    throw std::invalid_argument("FlightOptions: slots must be at most 4,096");
  }
  // Coasts and ice caps show from much further off than relief does.
  return {.detail = {.cell_pixels = options.cell_pixels, .least_relief_pixels = 0},
          .slots = options.slots,
          .pace = options.pace,
          .pace_by_kind = {{"gpu", options.gpu_pace}},
          .seabed = true};
}

Controls finite(Controls controls) {
  for (double* part : {&controls.forward, &controls.right, &controls.up, &controls.turn_right,
                       &controls.look_up}) {
    if (!std::isfinite(*part * *part)) *part = 0;
  }
  return controls;
}

/// Few tiles are in sight from high up, so they can be finer.
double sharpening(double altitude, const universe::Terrain& terrain) {
  const double low = 2 * std::max(-terrain.lowest, terrain.highest) + 1;
  const double high = std::max(terrain.radius / 2, 2 * low);
  const double share = std::log(std::max(altitude, low) / low) / std::log(high / low);
  return 1 + 4 * std::min(share, 1.0);
}

}  // namespace

class Flight::Impl {
 public:
  Impl(Pool& pool, universe::HeightfieldSource* source, RenderLink& link,
       const FlightOptions& options)
      : streamer(
            [this](int slot, universe::Heightfield tile) {
              return scene_.upload(slot, std::move(tile));
            },
            streaming_of(options)),
        pool_(pool),
        source_(source),
        link_(link),
        options_(options),
        scene_(link) {
    using offstage::detail::inbox_of;
    if (&inbox_of(link.inbox()) != &inbox_of(pool.inbox()) ||
        (source != nullptr && &inbox_of(source->inbox()) != &inbox_of(pool.inbox()))) {
      throw std::invalid_argument("a flight's renderer and source must use its pool's inbox");
    }
  }

  Job<void> start(const std::function<void(render::Graph&)>& extend) {
    render::Graph graph = detail::scene_graph(options_);
    if (extend) extend(graph);
    return life_.add(show(pool_.inbox(), std::move(graph)));
  }

  void leave() {
    visit_.clear();
    streamer.clear();
    if (destination_ && !terrain_ && !destination_->terrain)
      source_->preparer().cancel(destination_->surface);
    destination_.reset();
    terrain_.reset();
    site_.reset();
    error_.reset();
    pilot_.reset();
    drawn_.reset();
    holes_.reset();
    is_air_pending_ = false;
    shown_for_ = still_for_ = 0;
    land_again_at_ = forever.count();
  }

  Result<void> visit(Destination destination) {
    if (!destination.terrain && source_ == nullptr) {
      return failure("a destination needs a terrain, unless the flight has a HeightfieldSource");
    }
    return detail::completed(std::move(destination), pool_).transform([&](Destination whole) {
      leave();
      destination_ = std::move(whole);
      if (is_started_) begin_visit();
    });
  }

  void set_sun(Sun sun) {
    if (!destination_ || !std::isfinite(sun.azimuth + sun.elevation)) return;
    sun = {sun.azimuth - 360 * std::floor(sun.azimuth / 360),
           std::clamp(sun.elevation, -90.0, 90.0)};
    if (std::exchange(destination_->sun, sun) != sun) still_for_ = 0;
  }

  void frame(Milliseconds step, render::Size size, const Controls& controls) {
    if (!is_started_ || size.width == 0 || size.height == 0) return;
    if (!pilot_) {
      if (steady_milliseconds() >= land_again_at_) find_landing();
      return scene_.publish_darkness();
    }

    const double seconds = step.count() > 0 ? std::min(step.count() / 1000, longest_stride) : 0;
    pilot_->advance(seconds, finite(controls));
    universe::View view = pilot_->view();
    view.aspect = static_cast<double>(size.width) / size.height;
    view.lens.height = size.height * sharpening(pilot_->clearance(), *terrain_);
    const auto tiles = streamer.update(view, step);

    scene_.set_relief(streamer.shell()->relief);

    const universe::StreamerStats& stats = streamer.stats();
    const bool has_ground = stats.drawn + stats.culled > 0;
    if (has_ground || drawn_) drawn_ = {view, tiles};
    shown_for_ += seconds;
    const bool is_still = std::exchange(last_view_, view) == view;
    still_for_ = stats.converged && is_still ? still_for_ + seconds : 0;
    scene_.publish({view, static_cast<double>(size.height), pilot_->clearance(),
                    detail::toward_sun(*site_, *destination_->sun),
                    std::pow(std::min(shown_for_ / fade_in_seconds, 1.0), 2), has_ground},
                   tiles);
  }

  int count_holes() {
    if (!drawn_) return 0;
    if (!holes_) {
      holes_.emplace(*streamer.shell(), [this](Vec3 up) {
        return streamer.ground_height(up).value_or(terrain_->lowest);
      });
    }
    return holes_->count(drawn_->view, drawn_->tiles);
  }

  FlightStatus status() const {
    FlightStatus status{.world = destination_ ? destination_->name : "",
                        .descending = destination_.has_value()};
    status.error = streamer.stats().stuck ? streamer.error() : error_;
    if (!status.error && !pool_.available()) {
      status.error = Error{ErrorCode::unavailable, "the pool has no worker"};
    }
    if (!pilot_) return status;
    status.place = lat_lon(pilot_->view().eye);
    status.altitude = pilot_->clearance();
    status.descending = pilot_->is_descending();
    status.sun = *destination_->sun;
    status.settled = still_for_ >= fade_in_seconds && !is_air_pending_;
    return status;
  }

  universe::Streamer streamer;

 private:
  struct Drawn {
    universe::View view;
    std::span<const universe::DrawnTile> tiles;
  };

  Job<void> show(const Inbox& /*inbox*/, render::Graph graph) {
    if (std::exchange(has_begun_, true)) {
      co_return co_await failure("the flight has been started already");
    }
    universe::SurveySky::Request survey{
        .seed = options_.seed, .magnitudeLimit = 6.5, .maxSprites = detail::most_stars};
    auto both =
        co_await when_all(link_.show(detail::scene_arrays(options_.slots), std::move(graph)),
                          universe::survey<universe::SurveySky>(pool_, survey));
    if (!both) co_return co_await std::unexpected(std::move(both.error()));
    scene_.write_grid();
    scene_.write_stars(std::get<1>(*both));
    link_.publish();
    is_started_ = true;
    if (destination_) begin_visit();
  }

  void begin_visit() {
    if (destination_->terrain) {
      terrain_ = destination_->terrain;
      find_landing();
    } else {
      visit_.add(source_->preparer().when_prepared(destination_->surface))
          .then([this](Result<universe::PreparedSurface> prepared) {
            if (!prepared) error_ = prepared.error();
            if (!prepared) return;
            terrain_ = source_->terrain(destination_->surface, *prepared);
            holes_.emplace(destination_->surface, *std::move(prepared));
            find_landing();
          });
    }
    const detail::Palette palette = detail::palette_of(destination_->surface);
    scene_.set_body(destination_->surface, palette);
    if (const auto& terrain = destination_->terrain) scene_.set_sea(terrain->sea);
    if (!palette.air) return;
    is_air_pending_ = true;
    visit_.add(pool_.submit<BakeAtmosphere>(*palette.air, {.priority = -1}))
        .then([this](Result<BakeAtmosphere::Response> tables) {
          is_air_pending_ = !tables;
          if (!tables) error_ = tables.error();
          if (tables) scene_.set_air(*std::move(tables));
        });
  }

  void find_landing() {
    land_again_at_ = forever.count();
    visit_
        .add(detail::find_landing(pool_.inbox(), *terrain_, destination_->site,
                                  destination_->facing))
        .then([this](const Result<detail::Landing>& landing) {
          if (landing) return board(*landing);
          if (universe::may_pass(landing.error().code)) {
            land_again_at_ = steady_milliseconds() + 1000;
          } else {
            error_ = landing.error();
          }
        });
  }

  void board(const detail::Landing& landing) {
    if (Result<void> turned = streamer.retarget(*terrain_); !turned) {
      error_ = turned.error();
      return;
    }
    site_ = landing.site;
    if (!destination_->sun) destination_->sun = detail::usual_sun(landing.site);
    const auto ground = [this, guess = landing.height](Vec3 up) {
      return terrain_->radius + streamer.ground_height(up).value_or(guess);
    };
    pilot_.emplace(ground, landing.site, terrain_->radius + landing.height, destination_->altitude,
                   destination_->duration.count() / 1000);
  }

  Pool& pool_;
  /// May be null.
  universe::HeightfieldSource* source_;
  RenderLink& link_;
  const FlightOptions options_;
  detail::Scene scene_;
  bool has_begun_ = false;
  bool is_started_ = false;

  std::optional<Destination> destination_;
  /// The destination's own, or the generator's once that is prepared.
  std::optional<universe::Terrain> terrain_;
  /// By `steady_milliseconds`, after the site's tile has failed.
  double land_again_at_ = forever.count();
  std::optional<Error> error_;
  std::optional<detail::Site> site_;
  std::optional<detail::Pilot> pilot_;
  universe::View last_view_;
  /// The last frame, once one has had ground.
  std::optional<Drawn> drawn_;
  std::optional<universe::HoleCounter> holes_;
  bool is_air_pending_ = false;
  /// In seconds.
  double shown_for_ = 0;
  double still_for_ = 0;

  Scope visit_;
  Scope life_;
};

Flight::Flight(Pool& pool, universe::HeightfieldSource& source, RenderLink& link,
               const FlightOptions& options)
    : impl_(std::make_unique<Impl>(pool, &source, link, options)) {}

Flight::Flight(Pool& pool, RenderLink& link, const FlightOptions& options)
    : impl_(std::make_unique<Impl>(pool, nullptr, link, options)) {}

Flight::~Flight() = default;

Job<void> Flight::start(const std::function<void(render::Graph&)>& extend) {
  return impl_->start(extend);
}

Result<void> Flight::visit(Destination destination) { return impl_->visit(std::move(destination)); }
void Flight::leave() { impl_->leave(); }
void Flight::set_sun(Sun sun) { impl_->set_sun(sun); }

void Flight::frame(Milliseconds step, render::Size size, const Controls& controls) {
  impl_->frame(step, size, controls);
}

int Flight::count_holes() { return impl_->count_holes(); }
FlightStatus Flight::status() const { return impl_->status(); }
const universe::Streamer& Flight::streamer() const { return impl_->streamer; }

}  // namespace offstage::planet
