#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "offstage/log.hpp"
#include "offstage/universe/source.hpp"

namespace offstage::planet {
namespace detail {

struct GpuTilesAccess;
struct OpenTile;
struct TileStatus;
class TileWorker;

}  // namespace detail

struct GpuTilesOptions {
  /// The most tiles in one dispatch, from 1 to 256.
  int batch = 16;
  /// Whether a software adapter will do. It is slower than the pool.
  bool software = false;
  /// Is told once if the source retires after it has found an adapter. May be null.
  Log log = log_warnings;
};

struct GpuTilesStats {
  /// Requests that wait for a dispatch, and have not been cancelled.
  std::size_t queued = 0;
  std::uint64_t batches = 0;
  std::uint64_t tiles = 0;
  std::size_t largest_batch = 0;
  /// How often a surface has been packed and sent to the GPU.
  std::uint64_t uploads = 0;
};

/// Makes tiles with a compute shader, on a device of its own. They are within a tolerance of the
/// CPU's, so draw them, and never stand on them or save them.
///
///     source.add(std::make_shared<GpuTiles>(pool.inbox()));
///     source.add(PoolTiles(pool));  // Until the shader is built, and if the device is lost.
///
/// It belongs to the thread of its inbox. Natively it has a thread of its own, which the destructor
/// waits for. In a browser its work runs between the page's other tasks.
class GpuTiles {
 public:
  /// For `CachedTiles`. It changes whenever the tiles do.
  static std::string cache_space();

  /// Throws `std::invalid_argument` for an option that is out of range.
  explicit GpuTiles(const Inbox& inbox, GpuTilesOptions options = {});
  GpuTiles(const GpuTiles&) = delete;
  GpuTiles& operator=(const GpuTiles&) = delete;
  /// Open jobs fail as `unavailable`.
  ~GpuTiles();

  /// Gives the adapter's name once the shader is built, or says why there will be no tiles.
  Job<std::string> ready();

  std::string_view kind() const { return "gpu"; }
  /// From when the shader is built until the device is lost.
  bool available() const;
  std::string unavailable_reason() const;
  /// Tiles of the default shape down to level 23, on a map of under 2^26 pixels.
  bool supports(const universe::TileOrder& order) const;
  Job<universe::Heightfield> submit(const universe::TileOrder& order);

  GpuTilesStats stats() const;
  /// Gives the device up, to test how a program bears its loss.
  void lose_device();

 private:
  friend detail::GpuTilesAccess;
  GpuTiles(const Inbox& inbox, GpuTilesOptions options, std::string code);

  Inbox inbox_;
  std::shared_ptr<detail::TileStatus> status_;
  /// For `stats`.
  std::vector<std::weak_ptr<detail::OpenTile>> open_;
  std::unique_ptr<detail::TileWorker> worker_;
};

}  // namespace offstage::planet
