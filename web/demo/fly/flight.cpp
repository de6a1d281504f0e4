// The flight, on the page's thread. Its tiles come from Web Workers or the GPU, and it draws
// through the render worker's TypeScript client.

#include <emscripten/bind.h>

#include <cmath>
#include <map>
#include <offstage/coroutine.hpp>
#include <offstage/detail/web/view.hpp>
#include <offstage/elevation/open.hpp>
#include <offstage/planet/flight.hpp>
#include <offstage/planet/gpu_tiles.hpp>
#include <offstage/promise.hpp>
#include <offstage/web.hpp>
#include <stdexcept>
#include <utility>

namespace {

using namespace offstage;
using emscripten::val;

using offstage::detail::view_of;

/// The other half is link.ts, which answers each ticket through `settle`.
class PageLink : public planet::RenderLink {
 public:
  PageLink(const Inbox& inbox, val page) : inbox_(inbox), page_(std::move(page)) {}

  const Inbox& inbox() const override { return inbox_; }
  Job<void> show(std::vector<render::RowsSpec> arrays, render::Graph graph) override {
    for (const auto& [name, rows, stride, format] : arrays) {
      page_.call<void>("declare", name, rows, stride, format);
    }
    return ask("show", to_text(graph));
  }
  void write(std::string_view array, std::span<const std::byte> rows) override {
    page_.call<void>("write", std::string(array), view_of(rows));
  }
  void publish() override { page_.call<void>("publish"); }
  Job<void> upload(render::Upload upload) override {
    return ask("upload", upload.texture, view_of(upload.texels.bytes()), upload.width,
               upload.height, upload.x, upload.y, upload.layer);
  }

  void settle(unsigned ticket, const std::string& fault) {
    open_.extract(ticket).mapped().settle(fault.empty() ? Result<void>() : failure(fault));
  }

 private:
  Job<void> ask(const char* method, const auto&... arguments) {
    Job<void> job;
    open_.try_emplace(++last_ticket_, inbox_, job);
    page_.call<void>(method, last_ticket_, arguments...);
    return job;
  }

  Inbox inbox_;
  val page_;
  unsigned last_ticket_ = 0;
  std::map<unsigned, Promise<void>> open_;
};

planet::FlightOptions flight_options(const universe::Seed& seed, const val& page) {
  const bool is_software = page["software"].as<bool>();
  planet::FlightOptions options{
      .seed = seed, .multisample = !is_software, .headroom = page["headroom"].as<float>()};
  if (!is_software) options.dynamic_resolution.emplace();
  return options;
}

class PageFlight {
 public:
  /// `options` are the `FlightOptions` of module.d.ts.
  PageFlight(val link, const val& options)
      : pool_(web_workers(options["workerUrl"].as<std::string>()), {.send_ahead = 1}),
        link_(inbox(), std::move(link)),
        seed_(universe::seed_from_text(options["seed"].as<std::string>())),
        flight_(pool_, source_, link_, flight_options(seed_, options)) {
    if (const auto producer = options["producer"].as<std::string>(); producer != "cpu") {
      gpu_ = std::make_shared<planet::GpuTiles>(
          inbox(), planet::GpuTilesOptions{.software = producer == "gpu"});
      source_.add(gpu_);
    }
    source_.add(universe::PoolTiles(pool_));
    worlds_.push_back({.name = options["seed"].as<std::string>(),
                       .surface = make_surface(seed_, universe::BodyKind::ocean)});
    if (const val at = options["at"]; !at.isUndefined()) {
      worlds_[0].site = {at["lat"].as<double>(), at["lon"].as<double>()};
    }
    const auto tiles = options["elevation"].as<std::string>();
    if (!tiles.empty()) {
      readers_.emplace(web_workers(options["readerUrl"].as<std::string>()),
                       elevation::reader_options(&inbox(), true));
    }
    boot(tiles).then([this](const Result<void>& booted) {
      if (!booted) fault_ = booted.error().message;
    });
  }

  const Inbox& inbox() const { return pool_.inbox(); }
  void settle(unsigned ticket, const std::string& fault) { link_.settle(ticket, fault); }

  void descend(unsigned worlds_on) {
    if (!is_booted_) return;
    world_ = (world_ + worlds_on) % worlds_.size();
    const Result<void> visited = flight_.visit(worlds_[world_]);
    if (!visited) fault_ = visited.error().message;
  }

  bool frame(double step, unsigned width, unsigned height, const val& controls) {
    const auto control = [&](const char* name) { return controls[name].as<double>(); };
    pool_.pump(Milliseconds(0.6));
    const planet::Controls steering{control("forward"), control("right"), control("up"),
                                    control("turnRight"), control("lookUp")};
    if (control("sunRound") != 0 || control("sunUp") != 0) {
      const planet::Sun sun = flight_.status().sun;
      flight_.set_sun({sun.azimuth + control("sunRound"), sun.elevation + control("sunUp")});
    }
    flight_.frame(Milliseconds(step), {width, height}, steering);
    const planet::FlightStatus flight = flight_.status();
    // Until a world is ready the controls do nothing, and its descent is still to come.
    is_steered_ =
        is_booted_ && !flight.descending && (is_steered_ || steering != planet::Controls());
    const bool was_settled = std::exchange(is_settled_, flight.settled);
    return !was_settled || !is_settled_;
  }

  int count_holes() { return flight_.count_holes(); }

  val status() const {
    const planet::FlightStatus flight = flight_.status();
    const universe::StreamerStats& tiles = flight_.streamer().stats();
    val status = val::object();
    status.set("fault", flight.error ? flight.error->message : fault_);
    status.set("booted", is_booted_);
    status.set("world", flight.world);
    status.set("altitude", flight.altitude);
    status.set("ground", flight_.streamer().ground_height(direction(flight.place)).value_or(NAN));
    status.set("settled", flight.settled);
    status.set("steered", is_steered_);
    status.set("producer", tiles.producer);
    status.set("level", tiles.deepest_level);
    status.set("drawn", tiles.drawn);
    status.set("pending", tiles.pending);
    status.set("workers", overlay_line(pool_.stats()));
    return status;
  }

 private:
  /// Puts measured ground in place of the first world.
  Job<void> open_tiles(const std::string& tiles) {
    elevation::Options options;
    if (worlds_[0].site) options.near = {*worlds_[0].site};
    auto layer = co_await elevation::open(*readers_, tiles, options);
    if (!layer) {
      if (layer.error().detail == elevation::needs_near)
        layer.error().message += ", with ?at=LAT,LON";
      co_return co_await std::unexpected(layer.error());
    }
    worlds_[0] = {.name = "Your terrain",
                  .site = worlds_[0].site ? worlds_[0].site : layer->summit,
                  .facing = worlds_[0].site ? std::nullopt : std::optional(layer->reach.centre()),
                  .terrain = universe::layered_terrain(pool_, {*layer})};
  }

  Job<void> boot(std::string tiles) {
    Job<void> started = flight_.start();
    if (readers_) co_await co_await open_tiles(tiles);
    co_await co_await started;
    if (gpu_) co_await gpu_->ready();  // If it fails, the pool makes the tiles.
    const auto nearby = co_await planet::nearby_worlds(pool_, seed_);
    if (!nearby) co_return co_await std::unexpected(nearby.error());
    worlds_.insert(worlds_.end(), nearby->begin(), nearby->end());
    is_booted_ = true;
    descend(0);
  }

  Pool pool_;
  std::optional<Pool> readers_;
  universe::Preparer preparer_{pool_};
  universe::HeightfieldSource source_{preparer_};
  std::shared_ptr<planet::GpuTiles> gpu_;
  PageLink link_;
  universe::Seed seed_;
  planet::Flight flight_;
  std::vector<planet::Destination> worlds_;
  std::size_t world_ = 0;
  bool is_booted_ = false;
  bool is_settled_ = false;
  bool is_steered_ = false;
  std::string fault_;
};

}  // namespace

EMSCRIPTEN_BINDINGS(flight) {
  emscripten::class_<PageFlight>("Flight")
      .constructor<val, const val&>()
      .function("settle", &PageFlight::settle)
      .function("descend", &PageFlight::descend)
      .function("frame", &PageFlight::frame)
      .function("countHoles", &PageFlight::count_holes)
      .function("status", &PageFlight::status);
}
