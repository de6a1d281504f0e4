#include "offstage/universe/streamer.hpp"

#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cmath>
#include <format>
#include <limits>
#include <stdexcept>
#include <utility>
#include <vector>

#include "offstage/universe/detail/tile_shape.hpp"
#include "stream/drawn_set.hpp"
#include "stream/requests.hpp"
#include "stream/slot_heights.hpp"

namespace offstage::universe {
namespace {

/// In metres. An eye that has moved less has not moved.
constexpr double stillness = 0.005;
/// In seconds.
constexpr double foresight = 2;
constexpr double longest_step = 1;
constexpr double retry_delay = 1;
/// In nodes. Foresight can wait a few frames, so one update walks only this much of it.
constexpr std::size_t foresight_slice = 192;

/// Why a tile is wanted, most urgent first.
enum class Need : std::uint8_t { face, starved_in_view, starved_out_of_view, foreseen };

/// Below 0, so that a host's other jobs go first. Coarse tiles go before those that wait on them.
int priority_of(Need need, int level) { return -1 - 32 * static_cast<int>(need) - level; }

struct WantedTile {
  int priority;
  float distance;
  Region region;
};

/// Where the eye will be, short of passing through the body.
Vec3 foresee(Vec3 eye, Vec3 velocity, const Shell& shell) {
  const double ground = std::min(shell.radius, length(eye) * (1 - 1e-4));
  const double closing = -dot(eye, velocity);
  const double speed_squared = dot(velocity, velocity);
  const double room = closing * closing - speed_squared * (dot(eye, eye) - ground * ground);
  const bool lands = closing > 0 && room > 0;
  return eye + velocity * (lands ? std::min(foresight, (closing - std::sqrt(room)) / speed_squared)
                                 : foresight);
}

StreamerOptions checked(StreamerOptions options) {
  const auto require = [](bool holds, const char* rule) {
    if (!holds) throw std::invalid_argument(std::string("StreamerOptions: ") + rule);
  };
  const auto check = [&](const Pace& pace) {
    require(pace.per_frame > 0 && pace.in_flight > 0, "a pace's counts must be at least 1");
  };
  require(options.slots >= face_count && options.slots <= 1 << 20, "slots must be 6 to 1,048,576");
  require(options.detail.cell_pixels > 0, "detail.cell_pixels must be above 0");
  require(options.detail.tile_cap > 0, "detail.tile_cap must be at least 1");
  require(options.clock != nullptr, "clock must not be null");
  check(options.pace);
  for (const auto& [kind, pace] : options.pace_by_kind) check(pace);
  return options;
}

}  // namespace

class Streamer::Impl {
 public:
  Impl(Upload upload, StreamerOptions options)
      : upload_(std::move(upload)), options_(checked(std::move(options))) {}

  void begin(Terrain terrain) {
    shell = {terrain.radius, std::max(-terrain.lowest, terrain.highest), terrain.deepest_level};
    terrain_ = std::move(terrain);
  }

  void clear() {
    stats.canceled += requests_.open().size();
    requests_.clear();
    slots_.clear();
    selected_.clear();
    foreseen_.clear();
    foreseeing_.clear();
    drawn_.clear();
    terrain_ = {};
    shell.reset();
    error.reset();
    last_view_.reset();
    walked_.reset();
    stats.converged = stats.stuck = stats.saturated = false;
    stats.deepest_level = stats.drawn = stats.culled = stats.pending = 0;
    stats.in_flight = stats.cached = stats.starved = 0;
  }

  std::span<const DrawnTile> update(const View& view, double step) {
    now_ += step > 0 && std::isfinite(step) ? step : 0;
    if (!shell || !std::isfinite(length(view.eye))) return drawn_.tiles(slots_, now_);
    const auto producer = terrain_.producer ? terrain_.producer() : "terrain";
    can_request_ = producer.has_value();
    stats.producer = producer.value_or("none");
    const auto own_pace = options_.pace_by_kind.find(stats.producer);
    const Pace& pace = own_pace == options_.pace_by_kind.end() ? options_.pace : own_pace->second;

    const double began = options_.clock();
    walk(view, step);
    deliver(began + pace.delivery.count() - planning_ms_);
    const double delivered = options_.clock();
    if (!walked_) select(view);
    const bool has_turned = std::exchange(last_view_, view) != view;
    const bool has_room = std::ssize(requests_.open()) < pace.in_flight && !wanted_tiles_.empty();
    const bool plans = std::exchange(is_stale_, false) || has_room || now_ >= next_retry_ ||
                       (has_turned && stats.pending > 0);
    if (plans || has_turned) {
      const Frustum frustum(view, shell->radius);
      if (plans) plan(frustum, pace);
      drawn_.cull(selected_, slots_, frustum, stats);
    }
    stats.holes += drawn_.holes();
    planning_ms_ = options_.clock() - delivered;
    return drawn_.tiles(slots_, now_);
  }

  std::optional<double> ground_height(Vec3 toward) const {
    if (!shell || !(length(toward) > 0) || !std::isfinite(length(toward))) return std::nullopt;
    for (int level = stats.deepest_level; level >= 0; --level) {
      const auto [region, s, t] = locate(toward, level);
      const int slot = slots_.find(region);
      if (slot != Slots::none && slots_[slot].used && slots_[slot].shown_in == plan_) {
        return heights_.at(slot, s, t);
      }
    }
    return std::nullopt;
  }

  std::optional<Shell> shell;
  StreamerStats stats;
  std::optional<Error> error;

 private:
  struct Walked {
    Vec3 eye;
    Lens lens;
  };

  /// Most tiles that a moving eye foresees are never drawn, so they get only half of the time.
  void deliver(double deadline) {
    if (requests_.arrivals() == 0) return;
    const double halfway = (options_.clock() + deadline) / 2;
    const auto has_time = [&] {
      const bool can_wait = !foreseen_.nodes().empty() &&
                            requests_.next_priority() <= priority_of(Need::starved_out_of_view, 0);
      return options_.clock() < (can_wait ? halfway : deadline);
    };
    do {
      requests_.hand_over([this](int slot, Heightfield tile) {
        return measure(slot, tile).transform([&] { return upload_(slot, std::move(tile)); });
      });
    } while (requests_.arrivals() > 0 && has_time());
  }

  /// Checks a tile, and finds its extremes, which its maker may have left out.
  Result<void> measure(int slot, Heightfield& tile) {
    const auto sea = static_cast<float>(terrain_.sea.value_or(-INFINITY));
    const auto range = check_shape(tile, request_for(slots_[slot].region)).and_then([&] {
      return heights_.keep(slot, tile, sea);
    });
    if (!range) return std::unexpected(range.error());
    const double furthest = std::max(-range->lowest, range->highest);
    if (furthest >= 0.9 * shell->radius) {
      return failure(
          ErrorCode::bad_payload,
          std::format(
              "the tile at {} is {} m from the datum, which is too far for a radius of {} m",
              to_string(tile.region), furthest, shell->radius));
    }
    if (furthest > shell->relief) {
      shell->relief = furthest;
      walked_.reset();
    }
    slots_[slot].lowest = tile.minElevation = range->lowest;
    slots_[slot].highest = range->highest;
    tile.maxElevation = range->highest_ground;
    return {};
  }

  void end_request(int slot, Result<void> outcome) {
    is_stale_ = true;
    if (outcome) {
      slots_[slot].state = Slot::State::resident;
      ++stats.delivered;
      ++stats.unused;
      ++stats.cached;
      return;
    }
    slots_[slot].state = Slot::State::failed;
    slots_[slot].time = now_ + (may_pass(outcome.error().code) ? retry_delay : forever.count());
    error = std::move(outcome.error());
    ++stats.failed;
  }

  void walk(const View& view, double step) {
    if (!walked_ || walked_->lens != view.lens || length(view.eye - walked_->eye) >= stillness) {
      select(view);
    }
    const Vec3 move = last_view_ ? view.eye - last_view_->eye : Vec3{};
    const bool is_moving = step > 0 && step <= longest_step && length(move) >= stillness;
    if (!is_moving || selected_.nodes().empty()) {
      is_stale_ = is_stale_ || !foreseen_.nodes().empty();
      foreseen_.clear();
      foreseeing_.clear();
      return;
    }
    if (foreseeing_.nodes().empty()) {
      foreseeing_.begin_walk(foresee(view.eye, move / step, *shell), *shell, view.lens,
                             options_.detail, options_.slots);
    }
    if (!foreseeing_.continue_walk(foresight_slice)) return;
    std::swap(foreseen_, foreseeing_);
    foreseeing_.clear();
    is_stale_ = true;
  }

  void select(const View& view) {
    walked_ = {view.eye, view.lens};
    is_stale_ = true;
    ++stats.walks;
    selected_.walk(view.eye, *shell, view.lens, options_.detail, options_.slots);
  }

  void plan(const Frustum& frustum, const Pace& pace) {
    ++plan_;
    next_retry_ = std::numeric_limits<double>::infinity();
    drawn_.resolve(selected_, slots_, plan_, now_, stats);
    wanted_tiles_.clear();
    pressing_.clear();
    urgency_.assign(options_.slots, no_urgency);
    want_starved(frustum);
    want_foreseen();
    steer_requests();
    request(pace);

    stats.saturated = selected_.saturated();
    stats.starved = static_cast<int>(drawn_.starved().size());
    stats.in_flight = static_cast<int>(requests_.open().size());
    stats.pending = stats.in_flight + static_cast<int>(wanted_tiles_.size());
    stats.converged = stats.pending == 0 && stats.starved == 0 && drawn_.holes() == 0;
    stats.stuck = !stats.converged && stats.pending == 0 && next_retry_ >= forever.count();
  }

  /// The first request for a tile that is in flight is its most urgent.
  void want(const Quadtree::Node& node, int slot, Need need) {
    if (slot != Slots::none && slots_[slot].state == Slot::State::resident) return;
    const int priority = priority_of(need, node.region.level);
    if (slot != Slots::none && slots_[slot].state != Slot::State::failed) {
      urgency_[slot] = std::max(urgency_[slot], priority);
    } else if (slot == Slots::none || slots_[slot].time <= now_) {
      // A starved node's child may be foreseen too.
      const std::uint64_t key = Slots::key_of(node.region);
      const bool is_first =
          need == Need::foreseen ? !pressing_.contains(key) : pressing_.insert(key).second;
      if (is_first) wanted_tiles_.push_back({priority, node.distance, node.region});
    } else {
      next_retry_ = std::min(next_retry_, slots_[slot].time);
    }
  }

  void want_starved(const Frustum& frustum) {
    const auto& nodes = selected_.nodes();
    if (nodes.empty()) return;
    for (int face = 0; face < face_count; ++face) {
      want(nodes[face], drawn_.slot_of(face), Need::face);
    }
    for (const int index : drawn_.starved()) {
      const Slot& slot = slots_[drawn_.slot_of(index)];
      const Need need = frustum.sees(nodes[index], slot.lowest, slot.highest)
                            ? Need::starved_in_view
                            : Need::starved_out_of_view;
      for (int child = nodes[index].first_child; child < nodes[index].first_child + 4; ++child) {
        want(nodes[child], drawn_.slot_of(child), need);
      }
    }
  }

  void want_foreseen() {
    const auto& nodes = selected_.nodes();
    if (foreseen_.nodes().empty()) {
      for (int index = 0; index < std::ssize(nodes); ++index) {
        want(nodes[index], drawn_.slot_of(index), Need::foreseen);
      }
      return;
    }
    // The selection has first claim on the slots.
    int spare = options_.slots - static_cast<int>(nodes.size());
    for (const Quadtree::Node& node : foreseen_.nodes()) {
      const int slot = slots_.find(node.region);
      const bool is_new = slot == Slots::none || slots_[slot].wanted_in != plan_;
      if (is_new && --spare < 0) return;
      if (slot != Slots::none) slots_[slot].wanted_in = plan_;
      want(node, slot, Need::foreseen);
    }
  }

  void steer_requests() {
    for (std::size_t k = requests_.open().size(); k-- > 0;) {
      const auto [slot, priority] = requests_.open()[k];
      if (slots_[slot].wanted_in != plan_) {
        ++stats.canceled;
        requests_.close(slot);
        slots_.vacate(slot);
      } else if (urgency_[slot] != priority) {
        requests_.reprioritize(slot, urgency_[slot]);
      }
    }
  }

  void request(const Pace& pace) {
    if (!can_request_) return;

    const int room = std::max(pace.in_flight - static_cast<int>(requests_.open().size()), 0);
    // Tiles that come faster than they are delivered would pile up, and go stale as they wait. The
    // most urgent one must not wait for that pile to go.
    const int allowance = std::max(pace.per_frame - requests_.arrivals(), 1);
    const int count = std::min({allowance, room, static_cast<int>(wanted_tiles_.size())});
    const int evicted = slots_.evict(count - slots_.vacancies(), plan_);
    stats.evicted += evicted;
    stats.cached -= evicted;
    std::ranges::partial_sort(
        wanted_tiles_, wanted_tiles_.begin() + count, {},
        [](const WantedTile& tile) { return std::pair(-tile.priority, tile.distance); });
    for (const WantedTile& tile : std::span(wanted_tiles_).first(count)) launch(tile);
    wanted_tiles_.erase(wanted_tiles_.begin(), wanted_tiles_.begin() + count);
  }

  void launch(const WantedTile& tile) {
    int slot = slots_.find(tile.region);
    if (slot == Slots::none) slot = slots_.claim(tile.region);
    slots_[slot].state = Slot::State::requested;
    slots_[slot].wanted_in = plan_;
    ++stats.requested;
    requests_.add(slot, tile.priority,
                  terrain_.tiles(request_for(tile.region), {.priority = tile.priority}));
  }

  HeightfieldRequest request_for(const Region& region) const {
    return {.region = region, .seabed = options_.seabed};
  }

  /// Of a tile that the selection holds, but that nothing waits for yet.
  static constexpr int no_urgency = -1000;

  const Upload upload_;
  const StreamerOptions options_;

  Terrain terrain_;
  bool can_request_ = false;
  std::optional<View> last_view_;
  std::optional<Walked> walked_;
  /// In seconds.
  double now_ = 0;
  double next_retry_ = 0;
  std::uint64_t plan_ = 0;
  /// What the last update took after its deliveries. The next leaves that much time.
  double planning_ms_ = 0;
  /// Something has changed since the last plan.
  bool is_stale_ = false;

  Quadtree selected_;
  /// The last whole walk, and the one under way. Both are empty while the eye is still.
  Quadtree foreseen_;
  Quadtree foreseeing_;
  DrawnSet drawn_;
  Slots slots_{options_.slots};
  SlotHeights heights_{options_.slots};
  /// Those that have not been requested.
  std::vector<WantedTile> wanted_tiles_;
  /// The keys of those that are not only foreseen.
  boost::unordered_flat_set<std::uint64_t> pressing_;
  /// By slot.
  std::vector<int> urgency_;
  TileRequests requests_{options_.slots, std::bind_front(&Impl::end_request, this)};
};

/// A generated body, until it is a terrain.
struct Streamer::Preparation {
  SurfaceParameters surface;
  /// It tells of a failure. Asking the preparer gives a success one pump sooner.
  Job<PreparedSurface> job{};
};

Streamer::Streamer(Upload upload, StreamerOptions options)
    : impl_(std::make_unique<Impl>(std::move(upload), std::move(options))) {}

Streamer::Streamer(HeightfieldSource& source, Upload upload, StreamerOptions options)
    : Streamer(std::move(upload), std::move(options)) {
  source_ = &source;
}

Streamer::~Streamer() = default;

Result<void> Streamer::retarget(Terrain terrain) {
  return validate(terrain).transform([&] {
    clear();
    // With no relief nothing would be selected, and so no tile would show that there is some.
    if (terrain.lowest == 0 && terrain.highest == 0) terrain.highest = terrain.radius / 1000;
    impl_->begin(std::move(terrain));
  });
}

Result<void> Streamer::retarget(const SurfaceParameters& surface) {
  if (source_ == nullptr)
    return failure("a generated body needs a streamer with a HeightfieldSource");
  return validate(surface).transform([&] {
    if (preparation_ && preparation_->surface == surface && !impl_->error) return;
    clear();
    preparation_ = std::make_unique<Preparation>(surface);
  });
}

void Streamer::clear() {
  if (const auto left = std::move(preparation_)) source_->preparer().cancel(left->surface);
  impl_->clear();
}

void Streamer::prepare() {
  impl_->stats.producer = source_->kind();
  // With no producer there is no pool either, and preparing would stall this thread for nothing.
  if (!source_->available() || impl_->error) return;
  auto& [surface, job] = *preparation_;
  if (const std::optional<PreparedSurface> prepared = source_->preparer().prepare(surface)) {
    impl_->begin(source_->terrain(surface, *prepared));
    preparation_.reset();
  } else if (!job) {
    job = source_->preparer().when_prepared(surface);
  } else if (job.settled()) {
    const Result<PreparedSurface> outcome = std::exchange(job, {}).get();
    if (!outcome) impl_->error = outcome.error();
    impl_->stats.stuck = !outcome;
  }
}

std::span<const DrawnTile> Streamer::update(const View& view, Milliseconds step) {
  if (preparation_) prepare();
  return impl_->update(view, step.count() / 1000);
}

std::optional<double> Streamer::ground_height(Vec3 toward) const {
  return impl_->ground_height(toward);
}

std::optional<Shell> Streamer::shell() const { return impl_->shell; }
const StreamerStats& Streamer::stats() const { return impl_->stats; }
const std::optional<Error>& Streamer::error() const { return impl_->error; }

}  // namespace offstage::universe
