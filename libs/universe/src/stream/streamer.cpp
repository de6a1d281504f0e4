#include "offstage/universe/streamer.hpp"

#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>
#include <vector>

#include "offstage/scope.hpp"
#include "stream/drawn_set.hpp"
#include "tile_check.hpp"

namespace offstage::universe {
namespace {

/// In metres. An eye that has moved less has not moved.
constexpr double stillness = 0.005;
/// In seconds.
constexpr double foresight = 2;
constexpr double longest_step = 1;
constexpr double retry_delay = 1;

/// Why a tile is wanted, most urgent first.
enum class Need : std::uint8_t { face, starved_in_view, starved_out_of_view, foreseen };

/// Below 0, so that a host's other jobs go first. Coarse tiles go before those that wait on them.
int priority_of(Need need, int level) { return -1 - 32 * static_cast<int>(need) - level; }

struct Wish {
  int priority;
  float distance;
  Region region;
};

/// A request whose tile is not yet resident.
struct Flight {
  int slot = 0;
  int priority = 0;
  /// Empty once the tile has come.
  Job<Heightfield> job{};
  /// The tile has come, and has not been handed over.
  bool is_waiting = false;
  /// Dropping the flight cancels its job, and no answer is heard afterwards.
  Scope scope{};
  Heightfield tile{};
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

/// Of the ground or the water. A sea is in view though its bed, far below, is not.
float top_of(const Heightfield& tile) {
  // In lanes, which the compiler can keep in one register. NaN, where it is dry, is never greater.
  std::array<float, 8> tops{};
  tops.fill(tile.maxElevation);
  const std::size_t count = tile.water.size();
  for (std::size_t first = 0; first < count; first += tops.size()) {
    const float* const water = tile.water.data() + std::min(first, count - tops.size());
    for (std::size_t k = 0; k < tops.size(); ++k) tops[k] = std::max(tops[k], water[k]);
  }
  return std::ranges::max(tops);
}

bool may_pass(ErrorCode code) {
  using enum ErrorCode;
  return code != task_failed && code != bad_payload && code != unknown_task &&
         code != version_mismatch;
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
  Impl(HeightfieldSource& source, Upload upload, StreamerOptions options)
      : source_(source), upload_(std::move(upload)), options_(checked(std::move(options))) {}

  void retarget(std::optional<SurfaceParameters> surface) {
    if (surface_ && !shell && surface != surface_) source_.preparer().cancel(*surface_);
    stats.canceled += flights_.size();
    flights_.clear();
    slots_.clear();
    selected_.clear();
    foreseen_.clear();
    drawn_.clear();
    surface_ = std::move(surface);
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
    stats.producer = source_.kind();
    if (!is_prepared() || !std::isfinite(length(view.eye))) return drawn_.tiles(slots_, now_);
    const auto own_pace = options_.pace_by_kind.find(stats.producer);
    const Pace& pace = own_pace == options_.pace_by_kind.end() ? options_.pace : own_pace->second;

    deliver(pace);
    walk(view, step);
    const bool has_turned = std::exchange(last_view_, view) != view;
    const bool has_room = std::ssize(flights_) < pace.in_flight && !wishes_.empty();
    const bool plans = std::exchange(is_stale_, false) || has_room || now_ >= next_retry_ ||
                       (has_turned && stats.pending > 0);
    if (plans || has_turned) {
      const Frustum frustum(view, shell->radius);
      if (plans) plan(frustum, pace);
      drawn_.cull(selected_, slots_, frustum, stats);
    }
    stats.holes += drawn_.holes();
    return drawn_.tiles(slots_, now_);
  }

  std::optional<Shell> shell;
  StreamerStats stats;
  std::optional<Error> error;

 private:
  struct Walked {
    Vec3 eye;
    Vec3 ahead;
    Lens lens;
  };

  bool is_prepared() {
    // With no source there is no pool either, and preparing would stall this thread for nothing.
    if (shell || !surface_ || !source_.available()) return shell.has_value();
    if (const auto prepared = source_.preparer().prepare(*surface_)) {
      shell = {surface_->grammar.meanRadius, prepared->relief, prepared->level};
    }
    return shell.has_value();
  }

  void deliver(const Pace& pace) {
    double deadline = 0;
    for (bool first = true; first || options_.clock() < deadline; first = false) {
      const auto next = std::ranges::max_element(flights_, {}, [&](const Flight& flight) {
        return std::pair(flight.is_waiting, flight.priority);
      });
      if (next == flights_.end() || !next->is_waiting) return;
      if (first) deadline = options_.clock() + pace.delivery.count();
      hand_over(*next);
    }
  }

  void hand_over(Flight& flight) {
    const int slot = flight.slot;
    slots_[slot].lowest = flight.tile.minElevation;
    slots_[slot].highest = options_.seabed ? top_of(flight.tile) : flight.tile.maxElevation;
    flight.is_waiting = false;
    Job<void> upload = upload_(slot, std::move(flight.tile));
    if (!upload) return settle_in(flight);
    flight.scope.add(upload).then([this, slot](Result<void> done) {
      done ? settle_in(flight_of(slot)) : fail(flight_of(slot), std::move(done.error()));
    });
  }

  void settle_in(Flight& flight) {
    slots_[take(flight).slot].state = Slot::State::resident;
    ++stats.delivered;
    ++stats.unused;
    ++stats.cached;
    is_stale_ = true;
  }

  void walk(const View& view, double step) {
    const Vec3 move = last_view_ ? view.eye - last_view_->eye : Vec3{};
    const bool is_moving = step > 0 && step <= longest_step && length(move) >= stillness;
    const Vec3 ahead = is_moving ? foresee(view.eye, move / step, *shell) : view.eye;
    if (walked_ && walked_->lens == view.lens && length(view.eye - walked_->eye) < stillness &&
        length(ahead - walked_->ahead) < stillness) {
      return;
    }
    walked_ = {view.eye, ahead, view.lens};
    is_stale_ = true;
    ++stats.walks;
    selected_.walk(view.eye, *shell, view.lens, options_.detail, options_.slots);
    foreseen_.clear();
    if (is_moving && !selected_.nodes().empty()) {
      foreseen_.walk(ahead, *shell, view.lens, options_.detail, options_.slots,
                     Quadtree::AtLimit::stop);
    }
  }

  void plan(const Frustum& frustum, const Pace& pace) {
    ++plan_;
    next_retry_ = std::numeric_limits<double>::infinity();
    drawn_.resolve(selected_, slots_, plan_, now_, stats);
    wishes_.clear();
    pressing_.clear();
    urgency_.assign(options_.slots, no_urgency);
    wish_for_starved(frustum);
    wish_for_foreseen();
    steer_flights();
    request(pace);

    stats.saturated = selected_.saturated();
    stats.starved = static_cast<int>(drawn_.starved().size());
    stats.in_flight = static_cast<int>(flights_.size());
    stats.pending = stats.in_flight + static_cast<int>(wishes_.size());
    stats.converged = stats.pending == 0 && stats.starved == 0 && drawn_.holes() == 0;
    stats.stuck = !stats.converged && stats.pending == 0 && next_retry_ >= forever.count();
  }

  /// The first wish for a tile that is in flight is its most urgent.
  void wish(const Quadtree::Node& node, int slot, Need need) {
    if (slot != Slots::none && slots_[slot].state == Slot::State::resident) return;
    const int priority = priority_of(need, node.region.level);
    if (slot != Slots::none && slots_[slot].state != Slot::State::failed) {
      urgency_[slot] = std::max(urgency_[slot], priority);
    } else if (slot == Slots::none || slots_[slot].time <= now_) {
      // A starved node's child may be foreseen too.
      const std::uint64_t key = Slots::key_of(node.region);
      const bool is_first =
          need == Need::foreseen ? !pressing_.contains(key) : pressing_.insert(key).second;
      if (is_first) wishes_.push_back({priority, node.distance, node.region});
    } else {
      next_retry_ = std::min(next_retry_, slots_[slot].time);
    }
  }

  void wish_for_starved(const Frustum& frustum) {
    const auto& nodes = selected_.nodes();
    if (nodes.empty()) return;
    for (int face = 0; face < face_count; ++face) {
      wish(nodes[face], drawn_.slot_of(face), Need::face);
    }
    for (const int index : drawn_.starved()) {
      const Slot& slot = slots_[drawn_.slot_of(index)];
      const Need need = frustum.sees(nodes[index], slot.lowest, slot.highest)
                            ? Need::starved_in_view
                            : Need::starved_out_of_view;
      for (int child = nodes[index].first_child; child < nodes[index].first_child + 4; ++child) {
        wish(nodes[child], drawn_.slot_of(child), need);
      }
    }
  }

  void wish_for_foreseen() {
    const auto& nodes = selected_.nodes();
    if (foreseen_.nodes().empty()) {
      for (int index = 0; index < std::ssize(nodes); ++index) {
        wish(nodes[index], drawn_.slot_of(index), Need::foreseen);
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
      wish(node, slot, Need::foreseen);
    }
  }

  void steer_flights() {
    for (std::size_t k = flights_.size(); k-- > 0;) {
      Flight& flight = flights_[k];
      if (slots_[flight.slot].wanted_in != plan_) {
        ++stats.canceled;
        slots_.vacate(take(flight).slot);
      } else if (const int priority = urgency_[flight.slot]; priority != flight.priority) {
        flight.priority = priority;
        flight.job.reprioritize(priority);
      }
    }
  }

  void request(const Pace& pace) {
    if (!source_.available()) return;

    const int room = std::max(pace.in_flight - static_cast<int>(flights_.size()), 0);
    const int count = std::min({pace.per_frame, room, static_cast<int>(wishes_.size())});
    const int evicted = slots_.evict(count - slots_.vacancies(), plan_);
    stats.evicted += evicted;
    stats.cached -= evicted;
    std::ranges::partial_sort(wishes_, wishes_.begin() + count, {}, [](const Wish& wish) {
      return std::pair(-wish.priority, wish.distance);
    });
    for (const Wish& wish : std::span(wishes_).first(count)) launch(wish);
    wishes_.erase(wishes_.begin(), wishes_.begin() + count);
  }

  void launch(const Wish& wish) {
    int slot = slots_.find(wish.region);
    if (slot == Slots::none) slot = slots_.claim(wish.region);
    slots_[slot].state = Slot::State::requested;
    slots_[slot].wanted_in = plan_;
    ++stats.requested;
    Flight& flight = flights_.emplace_back(
        slot, wish.priority, source_.submit(*surface_, request_for(wish.region), wish.priority));
    flight.scope.add(flight.job).then([this, slot](Result<Heightfield> tile) {
      land(flight_of(slot), std::move(tile));
    });
  }

  void land(Flight& flight, Result<Heightfield> tile) {
    if (tile && !has_shape(*tile, request_for(slots_[flight.slot].region))) {
      tile = failure(ErrorCode::bad_payload, "the source gave another tile than was requested");
    }
    if (!tile) return fail(flight, std::move(tile.error()));
    flight.job = {};
    flight.is_waiting = true;
    flight.tile = std::move(*tile);
  }

  Flight& flight_of(int slot) { return *std::ranges::find(flights_, slot, &Flight::slot); }

  void fail(Flight& flight, Error cause) {
    Slot& slot = slots_[flight.slot];
    slot.state = Slot::State::failed;
    slot.time = now_ + (may_pass(cause.code) ? retry_delay : forever.count());
    error = std::move(cause);
    ++stats.failed;
    is_stale_ = true;
    take(flight);
  }

  Flight take(Flight& flight) {
    if (&flight != &flights_.back()) std::swap(flight, flights_.back());
    Flight taken = std::move(flights_.back());
    flights_.pop_back();
    return taken;
  }

  HeightfieldRequest request_for(const Region& region) const {
    return {.region = region, .seabed = options_.seabed};
  }

  /// Of a tile that the selection holds, but that nothing waits for yet.
  static constexpr int no_urgency = -1000;

  HeightfieldSource& source_;
  const Upload upload_;
  const StreamerOptions options_;

  std::optional<SurfaceParameters> surface_;
  std::optional<View> last_view_;
  std::optional<Walked> walked_;
  /// In seconds.
  double now_ = 0;
  double next_retry_ = 0;
  std::uint64_t plan_ = 0;
  /// Something has changed since the last plan.
  bool is_stale_ = false;

  Quadtree selected_;
  /// Empty while the eye is still.
  Quadtree foreseen_;
  DrawnSet drawn_;
  Slots slots_{options_.slots};
  /// Those that have not been requested.
  std::vector<Wish> wishes_;
  /// The keys of those that are not only foreseen.
  boost::unordered_flat_set<std::uint64_t> pressing_;
  /// By slot.
  std::vector<int> urgency_;
  std::vector<Flight> flights_;
};

Streamer::Streamer(HeightfieldSource& source, Upload upload, StreamerOptions options)
    : impl_(std::make_unique<Impl>(source, std::move(upload), std::move(options))) {}

Streamer::~Streamer() = default;

Result<void> Streamer::retarget(const SurfaceParameters& surface) {
  return validate(surface).transform([&] { impl_->retarget(surface); });
}

void Streamer::clear() { impl_->retarget(std::nullopt); }

std::span<const DrawnTile> Streamer::update(const View& view, Milliseconds step) {
  return impl_->update(view, step.count() / 1000);
}

std::optional<Shell> Streamer::shell() const { return impl_->shell; }
const StreamerStats& Streamer::stats() const { return impl_->stats; }
const std::optional<Error>& Streamer::error() const { return impl_->error; }

}  // namespace offstage::universe
