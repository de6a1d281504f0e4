#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "offstage/planet/gpu_tiles.hpp"
#include "offstage/promise.hpp"
#include "offstage/scope.hpp"

namespace offstage::planet::detail {

class TileKernel;

/// It has a Promise and no Reply, since its job must outlive the source, and a browser has no port.
struct OpenTile {
  universe::TileOrder order;
  Promise<universe::Heightfield> promise;
  std::atomic<bool> is_taken = false;
};

/// The maker writes this, and `GpuTiles` reads it.
struct TileStatus {
  enum class State : std::uint8_t { starting, available, retired };
  std::atomic<State> state = State::starting;
  /// Written once, before it has `retired`.
  std::string reason{};
  std::atomic<std::uint64_t> batches = 0;
  std::atomic<std::uint64_t> tiles = 0;
  std::atomic<std::size_t> largest_batch = 0;
  std::atomic<std::uint64_t> uploads = 0;
};

struct TileSetup {
  GpuTilesOptions options;
  /// Empty for the generator's kernel.
  std::string code;
  std::shared_ptr<TileStatus> status;
};

/// Opens a device and makes tiles on it, the most urgent first. It belongs to its inbox's thread.
class TileMaker {
 public:
  TileMaker(const Inbox& inbox, TileSetup setup);
  TileMaker(TileMaker&&) = delete;

  const Inbox& inbox() const { return inbox_; }
  /// An idle maker leaves it until `wake`, so that tiles can gather.
  void add(std::shared_ptr<OpenTile> tile);
  void wake();
  void await_start(Promise<std::string> promise);
  void lose_device();

 private:
  using Tiles = std::vector<std::shared_ptr<OpenTile>>;
  struct Batch;

  Job<void> serve();
  /// The most urgent tile, and those that can share its dispatch.
  Tiles take();
  Batch dispatch_next(TileKernel& kernel);
  /// Fails what waits, and all that comes later.
  void retire(const std::string& reason, bool warns = true);
  void answer_waiters();

  Inbox inbox_;
  TileSetup setup_;
  TileStatus& status_ = *setup_.status;
  /// The adapter's name, or why it has retired.
  Result<std::string> outcome_;
  Tiles waiting_;
  std::vector<Promise<std::string>> waiters_;
  /// An idle `serve` goes on once this is dropped.
  std::optional<Promise<void>> bell_;
  bool is_loss_asked_for_ = false;
  /// Last, since it refers to the rest.
  Scope serving_;
};

}  // namespace offstage::planet::detail
