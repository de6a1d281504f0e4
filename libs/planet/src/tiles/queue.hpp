#pragma once

#include <atomic>
#include <list>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "offstage/planet/gpu_tiles.hpp"
#include "offstage/promise.hpp"

namespace offstage::planet::detail {

struct QueuedTile {
  universe::TileOrder order;
  Promise<universe::Heightfield> promise;
};

/// All that `GpuTiles` shares with its worker. Either thread may call it.
class TileQueue {
 public:
  // For the owner.

  void push(QueuedTile tile);
  void await_start(Promise<std::string> promise);
  void ask_for_loss();
  bool available() const { return available_; }
  std::string unavailable_reason() const;
  GpuTilesStats stats() const;

  // For the worker.

  void start(const std::string& adapter);
  /// The most urgent tile, and those that can share its dispatch.
  std::vector<QueuedTile> take(std::size_t most);
  /// Settles once there is something to take, or to do.
  Job<void> arrival(const Inbox& inbox);
  bool is_worker_idle() const;
  void count_upload();
  bool is_loss_asked_for() const { return is_loss_asked_for_; }

  /// Fails what is queued, and all that comes later. True the first time.
  bool retire(const std::string& reason);
  bool is_retired() const;

 private:
  // With the lock held.
  bool has_failed() const { return outcome_ && !*outcome_; }
  void wake_worker();
  void answer_waiters();

  mutable std::mutex mutex_;
  std::list<QueuedTile> tiles_;
  std::optional<Promise<void>> bell_;
  std::vector<Promise<std::string>> waiters_;
  /// The adapter's name, or why it has retired. Nothing while it starts.
  std::optional<Result<std::string>> outcome_;
  GpuTilesStats stats_;
  std::atomic<bool> available_ = false;
  std::atomic<bool> is_loss_asked_for_ = false;
};

}  // namespace offstage::planet::detail
