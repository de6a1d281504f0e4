#include "fly/tour.hpp"
#include "offstage/detail/or_throw.hpp"

#include <algorithm>
#include <ctime>
#include <format>
#include <stdexcept>
#include <thread>
#include <utility>

namespace offstage::cli::fly {
namespace {

using offstage::detail::or_throw;

constexpr Milliseconds sixtieth{1000.0 / 60};
/// A software adapter takes every core for a second to draw a frame, so unseen it draws few.
constexpr double software_frame_ms = 3000;
constexpr double patience_ms = 300'000;

planet::FlightOptions fitted(const Tour::Options& options, bool is_software) {
  planet::FlightOptions flight = options.flight;
  if (is_software) {
    flight.multisample = false;         // It would hold 150 MiB more.
    flight.dynamic_resolution.reset();  // Its time goes on vertices.
  }
  return flight;
}

double thread_cpu_ms() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

}  // namespace

std::string TourReport::as_json_fields() const {
  return std::format(
      R"("producer":"{0}","converged":{1},"convergeSeconds":{2:.3f},"tiles":{3},"holes":{4},)"
      R"("jobsDropped":{5},"staleJobsRun":{6},"buildsInFrame":{7},"framesDrawn":{8},)"
      R"("frameThreadMs":{9},"frameWallMs":{9},"frameCpuMs":{10})",
      producer, converged, converge_seconds, tiles, holes, dropped_jobs, stale_jobs,
      renderer.builds_in_frame, renderer.frames, wall_ms.as_json(), cpu_ms.as_json());
}

Tour::Tour(TileSupply& supply, const Options& options)
    : supply_(supply),
      source_(options.source != nullptr ? *options.source : supply.source),
      has_window_(!std::holds_alternative<std::monostate>(options.window)),
      size_(options.size),
      renderer_({.size = options.size,
                 .window = options.window,
                 .arena_bytes = 4U << 20U,
                 .inbox = &supply.inbox()}),
      is_software_(or_throw(renderer_.ready().get()).software),
      pump_budget_(options.has_inline_pool ? 0.8 * sixtieth : Milliseconds(0.3)),
      flight_(supply.pool, source_, link_, fitted(options, is_software_)) {}

void Tour::visit(planet::Destination destination) {
  dropped_jobs_ += flight_.streamer().stats().in_flight;
  const bool is_retarget = flight_.streamer().shell().has_value();
  flight_.leave();
  if (is_retarget) stale_jobs_ += supply_.queued();
  or_throw(flight_.visit(std::move(destination)));
  visit_began_ = steady_milliseconds();
  converge_seconds_.reset();
}

void Tour::frame(Milliseconds period, const std::function<planet::Controls()>& first) {
  const double woke = steady_milliseconds();
  const double cpu_before = thread_cpu_ms();
  const planet::Controls controls = first ? first() : planet::Controls();
  supply_.pool.pump(pump_budget_);
  const double last = std::exchange(last_frame_, woke);
  flight_.frame(last == 0 ? period : Milliseconds(woke - last), size_, controls);
  cpu_ms_.push_back(static_cast<float>(thread_cpu_ms() - cpu_before));
  const double now = steady_milliseconds();
  wall_ms_.push_back(static_cast<float>(now - woke));

  const planet::FlightStatus status = flight_.status();
  if (!converge_seconds_ && flight_.streamer().stats().converged && !status.descending) {
    converge_seconds_ = (now - visit_began_) / 1000;
  }
  if (status.error) throw std::runtime_error(status.error->message);
  // A pilot would feel the count's cost, though the frame's figures leave it out.
  if (!has_window_) holes_ += flight_.count_holes();
  // Frames that were missed are not made up for.
  due_ = std::max(due_ + period.count(), now);
  std::this_thread::sleep_for(Milliseconds(due_ - steady_milliseconds()));
}

void Tour::boot() {
  if (is_software_) renderer_.pause();
  Job<void> started = flight_.start();
  or_throw(supply_.ready().get());
  or_throw(started.get());
  next_picture_ = steady_milliseconds() + software_frame_ms;
}

void Tour::unseen_frame(const std::function<void()>& first) {
  frame(sixtieth, [&] {
    if (first) first();
    return planet::Controls();
  });
  if (last_frame_ > visit_began_ + patience_ms) {
    const std::optional<Error>& last = flight_.streamer().error();
    throw std::runtime_error("the tiles did not all come in five minutes" +
                             (last ? ": " + last->message : ""));
  }
  if (!is_software_) return;
  if (drawing_ && !drawing_.settled()) {
    next_picture_ = steady_milliseconds() + software_frame_ms;
  } else if (steady_milliseconds() >= next_picture_) {
    drawing_ = renderer_.draw_frame();
  }
}

void Tour::plunge(planet::Destination destination) {
  const double low = destination.surface.maxElevation;
  const auto is_low_and_busy = [&] {
    return flight_.streamer().stats().in_flight > 0 && flight_.status().altitude < low;
  };
  unseen_frame([&] { visit(std::move(destination)); });
  while (flight_.status().descending && !is_low_and_busy()) unseen_frame();
}

void Tour::land(planet::Destination destination) {
  unseen_frame([&] { visit(std::move(destination)); });
  while (!flight_.status().settled) unseen_frame();
}

render::Picture Tour::picture() {
  if (!or_throw(renderer_.draw_frame().get())) {
    throw std::runtime_error("the renderer could not draw the last frame");
  }
  return or_throw(renderer_.read_picture().get());
}

TourReport Tour::report() {
  const universe::StreamerStats& stats = flight_.streamer().stats();
  return {.producer = stats.producer,
          .converged = stats.converged,
          .converge_seconds = converge_seconds_.value_or((last_frame_ - visit_began_) / 1000),
          .tiles = stats.delivered,
          .holes = has_window_ ? static_cast<std::uint64_t>(flight_.count_holes()) : holes_,
          .dropped_jobs = dropped_jobs_,
          .stale_jobs = stale_jobs_,
          .renderer = or_throw(renderer_.counters().get()),
          .wall_ms = Percentiles::of(wall_ms_),
          .cpu_ms = Percentiles::of(cpu_ms_)};
}

planet::Destination stopover(const universe::Seed& seed) {
  return {.name = "a moon on the way",
          .surface = make_surface(derive(seed, "stopover"), universe::BodyKind::moon),
          .duration = std::chrono::seconds(3)};
}

}  // namespace offstage::cli::fly
