#include "offstage/gpu/boot.hpp"

#include <algorithm>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "offstage/detail/returns.hpp"
#include "offstage/gpu/loop.hpp"
#include "offstage/promise.hpp"
#include "offstage/scope.hpp"

namespace offstage::gpu {
namespace detail {

using Phase = Cover::Phase;

struct Producer {
  std::string label;
  std::size_t units = 0;
  std::size_t done = 0;
  /// A ticket that has not finished.
  bool is_open = false;
  /// In time during which frames were possible.
  double opened_at = 0;
  std::function<void()> drain{};
  /// When its drain was first called since it made progress.
  std::optional<double> drained_since{};

  bool is_working() const { return is_open || done < units; }
  void finish() {
    is_open = false;
    done = units;
  }
};

struct Steps {
  std::string label;
  Work work;
  /// Null for work that came after boot.
  Producer* producer;
  std::size_t next = 0;
};

/// The program's calls only note what has happened. All that follows from it happens on a turn.
struct BootState : std::enable_shared_from_this<BootState> {
  BootState(const Inbox& to, BootOptions with) : inbox(to), options(std::move(with)) {}

  bool is_booting() const { return cover.phase == Phase::booting; }
  bool is_working() const { return std::ranges::any_of(producers, &Producer::is_working); }

  /// Time since `start` during which frames were possible.
  double visible_time() {
    const double now = options.clock ? options.clock() : 0;
    if (started && frames_possible) visible_so_far += now - clock_read_at;
    clock_read_at = now;
    return visible_so_far;
  }

  /// Null if that label is there already.
  Producer* enrol(const std::string& label) {
    if (std::ranges::contains(producers, label, &Producer::label)) return nullptr;
    frame_since_work = false;
    return &producers.emplace_back(label);
  }

  void changed() {
    if (is_booting()) count();
    if (!started || std::exchange(turn_is_due, true)) return;
    jobs.add(next_turn(inbox)).then([this](const Result<void>& /*turn*/) { take_turn(); });
  }

  void count() {
    cover.done = cover.total = 0;
    for (const Producer& producer : producers) {
      cover.done += producer.done;
      cover.total += producer.units;
    }
    const auto oldest = std::ranges::find_if(producers, &Producer::is_working);
    if (oldest != producers.end()) cover.label = oldest->label;
  }

  void warn(const std::string& label, const std::string& what) const {
    if (options.log) options.log(LogLevel::warning, "warming " + label + ": " + what);
  }

  void end_step(const std::string& label, Producer* producer, const Result<void>& outcome) {
    if (!outcome) warn(label, outcome.error().message);
    if (producer != nullptr) ++producer->done;
    changed();
  }

  void begin_step() {
    // The step may add work.
    const std::shared_ptr<Steps> steps = queue.front();
    const std::size_t unit = steps->next++;
    if (steps->next == steps->work.units) queue.pop_front();
    Job<void> job;
    try {
      if (steps->work.step) job = steps->work.step(unit);
    } catch (...) {
      return end_step(steps->label, steps->producer,
                      std::unexpected(offstage::detail::caught_error()));
    }
    if (!job) return end_step(steps->label, steps->producer, {});
    jobs.add(job).then([this, steps](const Result<void>& outcome) {
      end_step(steps->label, steps->producer, outcome);
    });
  }

  void tend_ticket(Producer& ticket) {
    if (visible_time() - ticket.opened_at >= options.ticket_limit.count()) {
      warn(ticket.label, "it has taken too long, so boot goes on without it");
      return ticket.finish();
    }
    if (frames_possible || !ticket.drain) return;
    // A producer that has stalled must not keep a hidden tab spinning for good.
    if (!ticket.drained_since) ticket.drained_since = clock_read_at;
    if (clock_read_at - *ticket.drained_since >= options.ticket_limit.count()) return;
    changed();
    try {
      ticket.drain();
    } catch (...) {
      warn(ticket.label, offstage::detail::caught_error().message);
      ticket.finish();
    }
  }

  void move_cover() {
    if (is_booting()) {
      count();
      if (is_working() || (frames_possible && !frame_since_work)) return;
      cover.phase = Phase::revealing;
      revealed_at = visible_time();
      changed();
    } else if (cover.phase == Phase::revealing &&
               (!frames_possible || visible_time() - revealed_at >= options.fade.count())) {
      cover.phase = Phase::done;
      for (Promise<void>& waiter : std::exchange(waiters, {})) waiter.settle({});
    }
  }

  void take_turn() {
    const auto alive = shared_from_this();  // A callback may destroy the Boot.
    turn_is_due = false;
    const bool is_paced = !is_booting() && frames_possible;
    const bool is_due = std::exchange(frame_since_turn, false) || !is_paced;
    if (!queue.empty() && is_due) begin_step();
    if (!queue.empty() && !is_paced) changed();
    // By index, since a drain may add a producer.
    for (std::size_t i = 0; i < producers.size(); ++i) {  // NOLINT(modernize-loop-convert)
      if (producers[i].is_open) tend_ticket(producers[i]);
    }
    move_cover();
    if (std::exchange(shown, cover) != cover && options.on_change) options.on_change(shown);
  }

  Inbox inbox;
  BootOptions options;
  Cover cover;
  Cover shown;
  std::deque<Producer> producers;
  std::deque<std::shared_ptr<Steps>> queue;
  std::vector<Promise<void>> waiters;
  bool started = false;
  bool frames_possible = true;
  bool frame_since_work = false;
  bool frame_since_turn = false;
  bool turn_is_due = false;
  double visible_so_far = 0;
  double clock_read_at = 0;
  double revealed_at = 0;
  Scope jobs;
};

namespace {

void report(const std::weak_ptr<BootState>& weak, std::size_t index, auto change) {
  const auto boot = weak.lock();
  if (!boot || !boot->producers[index].is_open) return;
  Producer& producer = boot->producers[index];
  const std::pair before(producer.done, producer.units);
  change(producer);
  if (std::pair(producer.done, producer.units) != before) producer.drained_since.reset();
  boot->changed();
}

}  // namespace
}  // namespace detail

std::string Cover::text() const {
  return label + ' ' + std::to_string(done) + '/' + std::to_string(total);
}

Ticket& Ticket::operator=(Ticket&& other) noexcept {
  Ticket taken(std::move(other));
  std::swap(boot_, taken.boot_);
  std::swap(producer_, taken.producer_);
  return *this;
}

void Ticket::expect(std::size_t units) {
  detail::report(boot_, producer_, [&](detail::Producer& producer) { producer.units += units; });
}

void Ticket::done(std::size_t units) {
  detail::report(boot_, producer_, [&](detail::Producer& producer) {
    producer.done += std::min(units, producer.units - producer.done);
  });
}

void Ticket::finish() {
  detail::report(boot_, producer_, [](detail::Producer& producer) { producer.finish(); });
}

Boot::Boot(const Inbox& inbox, BootOptions options)
    : state_(std::make_shared<detail::BootState>(inbox, std::move(options))) {}

void Boot::add(std::string label, Work work) {
  detail::Producer* producer = nullptr;
  if (state_->is_booting()) {
    producer = state_->enrol(label);
    if (producer == nullptr) return;
    producer->units = work.units;
  }
  if (work.units != 0) {
    state_->queue.push_back(
        std::make_shared<detail::Steps>(std::move(label), std::move(work), producer));
  }
  state_->changed();
}

Ticket Boot::ticket(const std::string& label, std::function<void()> drain) {
  Ticket ticket;
  detail::Producer* const producer = state_->is_booting() ? state_->enrol(label) : nullptr;
  if (producer == nullptr) return ticket;
  producer->is_open = true;
  producer->opened_at = state_->visible_time();
  producer->drain = std::move(drain);
  ticket.boot_ = state_;
  ticket.producer_ = state_->producers.size() - 1;
  state_->changed();
  return ticket;
}

Job<void> Boot::start() {
  state_->visible_time();
  state_->started = true;
  state_->changed();
  Job<void> job;
  Promise<void> promise(state_->inbox, job);
  if (cover().phase == Cover::Phase::done) {
    promise.settle({});
  } else {
    state_->waiters.push_back(std::move(promise));
  }
  return job;
}

void Boot::frame_presented() {
  if (cover().phase == Cover::Phase::done && state_->queue.empty()) return;
  state_->frame_since_turn = true;
  state_->frame_since_work = state_->started && !state_->is_working();
  state_->changed();
}

void Boot::set_frames_possible(bool possible) {
  state_->visible_time();
  state_->frames_possible = possible;
  for (detail::Producer& producer : state_->producers) producer.drained_since.reset();
  state_->changed();
}

const Cover& Boot::cover() const { return state_->cover; }

}  // namespace offstage::gpu
