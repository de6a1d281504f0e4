#include "thinking.hpp"

#include <algorithm>
#include <chrono>
#include <limits>

#include "offstage/clock.hpp"

namespace offstage::search::detail {
namespace {

/// So that no count of visits overflows.
constexpr std::uint32_t most_root_visits = 4'000'000'000;
/// The ramp: at most one leaf in flight for this many of the root's visits.
constexpr std::size_t visits_for_a_leaf = 16;

constexpr double round_ms = 0.25;
constexpr double step_ms = 1;
constexpr double progress_ms = 50;
constexpr std::uint64_t progress_sims = 64;

constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

std::uint64_t sims_limit(const Limits& limits) {
  if (limits.maxSims != 0) return limits.maxSims;
  return limits.budgetS > 0 ? unlimited : default_sims;
}

/// A tree that is full can take no more simulations, but may answer from those that it kept.
bool can_answer(const Tree& tree) {
  return tree.work().sims != 0 || (tree.needs_pruning() && tree.root_visits() != 0);
}

}  // namespace

BatchRange batch_range(const Evaluator& evaluator, int threads, int batch) {
  const BatchRange liked = evaluator.batch_range(threads);
  return batch == 0 ? liked : BatchRange{std::min(liked.floor, batch), batch};
}

Thinking::Thinking(Tree& tree, Evaluator& evaluator, const Limits& limits, int threads, int batch)
    : tree_(tree),
      evaluator_(evaluator),
      threads_(threads),
      batch_(batch),
      budget_ms_(limits.budgetS > 0 ? limits.budgetS * 1000 : forever.count()),
      max_sims_(sims_limit(limits)),
      max_evals_(limits.maxEvals != 0 ? limits.maxEvals : unlimited),
      range_(batch_range(evaluator, threads, batch)) {}

Thinking::~Thinking() {
  stop_helpers();
  if (failure_ && failure_->code != ErrorCode::unavailable) {
    tree_.reset(0);
  } else if (flight_.batch.size() != 0) {
    tree_.abandon(flight_);
  }
}

/// Waits awake, since waking a thread can take longer than a whole batch of a small net. The leader
/// goes first, as it cannot hear a cancel while it waits.
std::unique_lock<std::mutex> Thinking::lock_for(const Flight& flight) {
  if (threads_ == 1) return {};
  const bool leads = &flight == &flight_;
  if (leads) leader_waits_ = true;
  std::unique_lock lock(mutex_, std::defer_lock);
  while ((!leads && leader_waits_) || !lock.try_lock()) std::this_thread::yield();
  if (leads) leader_waits_ = false;
  return lock;
}

bool Thinking::is_finished() const {
  return tree_.is_settled() || tree_.work().sims >= max_sims_ || tree_.work().evals >= max_evals_ ||
         tree_.root_visits() >= most_root_visits || failure_;
}

Quota Thinking::quota() const {
  const std::size_t in_flight = tree_.leaves_in_flight();
  const std::size_t ramp =
      std::max<std::size_t>(tree_.root_visits() / visits_for_a_leaf, range_.floor);
  const auto leaves = std::min<std::uint64_t>(
      {ramp - std::min(ramp, in_flight), std::max<std::size_t>(ramp / threads_, range_.floor),
       static_cast<std::uint64_t>(range_.ceiling), max_evals_ - tree_.work().evals - in_flight});
  const auto sims = std::min<std::uint64_t>(max_sims_ - tree_.work().sims - tree_.sims_in_flight(),
                                            most_root_visits);
  return {static_cast<std::size_t>(leaves), static_cast<std::size_t>(sims)};
}

/// Gathers, evaluates and backs up, `batches` times over.
Steps<Thinking::Round> Thinking::round(Flight& flight, int batches) {
  for (auto lock = lock_for(flight); !is_finished();) {
    if (batches-- == 0) co_return Round::worked;
    if (tree_.needs_pruning()) {
      co_return &flight == &flight_&& tree_.prune_some() ? Round::worked : Round::stalled;
    }
    const std::uint64_t sims_before = tree_.work().sims;
    tree_.gather(flight, quota());
    if (flight.batch.size() == 0) {
      if (tree_.work().sims == sims_before) co_return Round::stalled;
      continue;
    }
    lock = {};
    const Result<Done> evaluated = co_await evaluator_.evaluate(flight.batch);
    lock = lock_for(flight);
    if (!evaluated) {
      tree_.abandon(flight);
      co_return std::unexpected(evaluated.error());
    }
    tree_.back_up(flight);
  }
  co_return Round::finished;
}

void Thinking::note_failure(const Error& error) {
  const std::scoped_lock lock(mutex_);
  if (!failure_ || error.code != ErrorCode::unavailable) failure_ = error;
}

Steps<Done> Thinking::recover() {
  const auto recovered = co_await evaluator_.fall_back(*failure_);
  if (!recovered) co_return recovered;
  failure_.reset();
  range_ = batch_range(evaluator_, threads_, batch_);
  start_helpers();
  co_return recovered;
}

void Thinking::help() {
  Flight flight;
  while (!stop_) {
    const Result<Round> ended = finish(round(flight, 1));
    if (!ended) note_failure(ended.error());
    if (!ended || *ended == Round::finished) return;
    if (*ended == Round::stalled) std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
}

void Thinking::start_helpers() {
  stop_ = false;
  while (std::ssize(helpers_) + 1 < threads_) helpers_.emplace_back([this] { help(); });
}

void Thinking::stop_helpers() {
  stop_ = true;
  for (std::thread& helper : helpers_) helper.join();
  helpers_.clear();
}

Steps<Work> Thinking::run(Listener& listener) {
  const double began = steady_milliseconds();
  double now = began;
  double step_at = began + step_ms;
  double progress_at = began;
  std::uint64_t sims_told = 0;
  // As many as make a round last long enough for the clock to cost nothing.
  int batches = 1;
  start_helpers();
  for (;;) {
    const Result<Round> ended = co_await round(flight_, batches);
    if (ended == Round::stalled && threads_ > 1) std::this_thread::yield();
    const double before = std::exchange(now, steady_milliseconds());
    batches = now - before < round_ms ? std::min(batches + 1, 64) : (batches + 1) / 2;

    auto lock = lock_for(flight_);
    const std::uint64_t sims = tree_.work().sims;
    const bool has_answer = can_answer(tree_);
    lock = {};
    if (!ended) note_failure(ended.error());
    if (!ended || *ended == Round::finished ||
        (has_answer && (now - began >= budget_ms_ || listener.interrupted()))) {
      stop_helpers();
      if (!failure_) break;
      if (const auto next = co_await recover(); !next) co_return std::unexpected(next.error());
    }
    if (now >= progress_at && sims >= sims_told + progress_sims) {
      listener.progress(sims_told = sims, (now - began) / 1000);
      progress_at = now + progress_ms;
    }
    if (now >= step_at) {
      co_await offstage::detail::NextStep{};
      step_at = (now = steady_milliseconds()) + step_ms;
    }
  }
  Work work = tree_.work();
  work.elapsedS = (steady_milliseconds() - began) / 1000;
  co_return work;
}

}  // namespace offstage::search::detail
