#include "stream/requests.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace offstage::universe {

void TileRequests::add(int slot, int priority, Job<Heightfield> job) {
  Request& request = by_slot_[slot];
  request.place = static_cast<int>(open_.size());
  open_.push_back({slot, priority});
  if (!job) return end(slot, failure("the terrain's tiles gave an empty job"));
  request.job = std::move(job);
  request.scope.add(request.job).then([this, slot](Result<Heightfield> tile) {
    if (!tile) return end(slot, std::unexpected(std::move(tile.error())));
    by_slot_[slot].job = {};
    arrived_.emplace_back(slot, *std::move(tile));
  });
}

void TileRequests::reprioritize(int slot, int priority) {
  open_[by_slot_[slot].place].priority = priority;
  by_slot_[slot].job.reprioritize(priority);
}

void TileRequests::close(int slot) {
  Request& request = by_slot_[slot];
  request.scope.clear();
  if (!std::exchange(request.job, {})) {
    if (const auto found = std::ranges::find(arrived_, slot, &Arrival::slot);
        found != arrived_.end()) {
      take(found);
    }
  }
  by_slot_[open_.back().slot].place = request.place;
  open_[request.place] = open_.back();
  open_.pop_back();
}

void TileRequests::clear() {
  arrived_.clear();
  while (!open_.empty()) close(open_.back().slot);
}

int TileRequests::next_priority() const {
  return std::ranges::max(arrived_ |
                          std::views::transform(std::bind_front(&TileRequests::priority_of, this)));
}

void TileRequests::hand_over(
    const std::function<Result<Job<void>>(int slot, Heightfield tile)>& upload) {
  const auto next =
      std::ranges::max_element(arrived_, {}, std::bind_front(&TileRequests::priority_of, this));
  auto [slot, tile] = take(next);
  Result<Job<void>> job = upload(slot, std::move(tile));
  if (!job || !*job) return end(slot, job.transform([](const Job<void>&) {}));
  by_slot_[slot].scope.add(*job).then(
      [this, slot](Result<void> done) { end(slot, std::move(done)); });
}

TileRequests::Arrival TileRequests::take(std::vector<Arrival>::iterator arrival) {
  Arrival taken = std::exchange(*arrival, std::move(arrived_.back()));
  arrived_.pop_back();
  return taken;
}

void TileRequests::end(int slot, Result<void> outcome) {
  close(slot);
  on_end_(slot, std::move(outcome));
}

}  // namespace offstage::universe
