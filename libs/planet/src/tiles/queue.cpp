#include "tiles/queue.hpp"

#include <algorithm>
#include <utility>

#include "tiles/kernel.hpp"

namespace offstage::planet::detail {

void TileQueue::push(QueuedTile tile) {
  const std::scoped_lock lock(mutex_);
  if (has_failed()) return tile.promise.settle(std::unexpected(outcome_->error()));
  tiles_.push_back(std::move(tile));
  wake_worker();
}

void TileQueue::await_start(Promise<std::string> promise) {
  const std::scoped_lock lock(mutex_);
  waiters_.push_back(std::move(promise));
  if (outcome_) answer_waiters();
}

void TileQueue::ask_for_loss() {
  const std::scoped_lock lock(mutex_);
  is_loss_asked_for_ = true;
  wake_worker();
}

std::string TileQueue::unavailable_reason() const {
  const std::scoped_lock lock(mutex_);
  if (!outcome_) return "its shader is still being built";
  return *outcome_ ? "" : outcome_->error().message;
}

GpuTilesStats TileQueue::stats() const {
  const std::scoped_lock lock(mutex_);
  GpuTilesStats stats = stats_;
  stats.queued =
      std::ranges::count_if(tiles_, [](const auto& tile) { return !tile.promise.canceled(); });
  return stats;
}

void TileQueue::start(const std::string& adapter) {
  const std::scoped_lock lock(mutex_);
  if (outcome_) return;
  outcome_ = adapter;
  available_ = true;
  answer_waiters();
}

std::vector<QueuedTile> TileQueue::take(std::size_t most) {
  // The owner's thread takes the lock too, so the sorting is done outside it.
  std::list<QueuedTile> tiles;
  {
    const std::scoped_lock lock(mutex_);
    tiles.swap(tiles_);
  }
  tiles.remove_if([](const QueuedTile& tile) { return tile.promise.canceled(); });
  // A priority may change at any time, so each is read once.
  std::vector<std::pair<int, std::list<QueuedTile>::iterator>> ranked;
  for (auto tile = tiles.begin(); tile != tiles.end(); ++tile) {
    ranked.emplace_back(tile->promise.priority(), tile);
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& each) { return each.first; });

  std::vector<QueuedTile> batch;
  const auto fits = [&](const universe::TileOrder& order) {
    return batch.empty() || (is_same_body(order, batch.front().order) &&
                             order.request.seabed == batch.front().order.request.seabed);
  };
  for (const auto& [priority, tile] : ranked) {
    if (batch.size() == most) break;
    if (!fits(tile->order)) continue;
    batch.push_back(std::move(*tile));
    tiles.erase(tile);
  }

  const std::scoped_lock lock(mutex_);
  if (!available_) return {};
  tiles_.splice(tiles_.begin(), tiles);
  stats_.batches += batch.empty() ? 0 : 1;
  stats_.tiles += batch.size();
  stats_.largest_batch = std::max(stats_.largest_batch, batch.size());
  return batch;
}

Job<void> TileQueue::arrival(const Inbox& inbox) {
  Job<void> job;
  const std::scoped_lock lock(mutex_);
  bell_.emplace(inbox, job);
  if (!tiles_.empty() || !available_ || is_loss_asked_for_) wake_worker();
  return job;
}

bool TileQueue::is_worker_idle() const {
  const std::scoped_lock lock(mutex_);
  return bell_.has_value();
}

void TileQueue::count_upload() {
  const std::scoped_lock lock(mutex_);
  ++stats_.uploads;
}

bool TileQueue::retire(const std::string& reason) {
  const std::scoped_lock lock(mutex_);
  if (has_failed()) return false;
  available_ = false;
  outcome_ = failure(ErrorCode::unavailable, reason);
  for (QueuedTile& tile : std::exchange(tiles_, {})) {
    tile.promise.settle(std::unexpected(outcome_->error()));
  }
  answer_waiters();
  wake_worker();
  return true;
}

bool TileQueue::is_retired() const {
  const std::scoped_lock lock(mutex_);
  return has_failed();
}

void TileQueue::wake_worker() {
  if (bell_) std::exchange(bell_, std::nullopt)->settle({});
}

void TileQueue::answer_waiters() {
  for (Promise<std::string>& waiter : std::exchange(waiters_, {})) waiter.settle(*outcome_);
}

}  // namespace offstage::planet::detail
