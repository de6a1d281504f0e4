#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "offstage/registry.hpp"
#include "offstage/steps.hpp"

// Where a `TileCache` keeps its rows. Each function here gives a registry to start workers with.
namespace offstage::universe {

/// The SHA-256 of a tile's key.
using RowIndex = std::array<std::uint8_t, 32>;
/// The full key, the tile and a checksum. A store does not look inside.
using RowBytes = std::vector<std::uint8_t>;

struct StoreSize {
  std::uint64_t entries = 0;
  std::uint64_t bytes = 0;
};

/// To be applied in this order, whole or not at all.
struct StoreChanges {
  struct Row {
    RowIndex index{};
    RowBytes bytes{};
  };

  bool clear = false;
  std::vector<RowIndex> erased{};
  /// These become the most recently used, if they are there.
  std::vector<RowIndex> used{};
  /// So do these, in place of any row with the same index.
  std::vector<Row> written{};
};

/// One connection to a store, which lives on a worker and may block it. A cache makes two: one only
/// reads, so that it need not wait for the other. Any call may be the first, and may fail or throw.
class TileStore {
 public:
  virtual ~TileStore() = default;

  virtual Steps<StoreSize> size() = 0;
  virtual Steps<std::optional<RowBytes>> read(RowIndex index) = 0;
  /// In the same transaction, it evicts the least recently used rows until it is within its limits.
  virtual Steps<StoreSize> commit(StoreChanges changes) = 0;
};

/// For a store of your own. `connect` is called on each worker's thread.
Registry tile_store(std::function<std::unique_ptr<TileStore>()> connect);

/// Natively, in `offstage::tile_store`. It creates the file if that is missing or empty. It fails,
/// and changes nothing, if the file is something else or is damaged, or if another file has a name
/// that SQLite needs beside it. It shrinks as its disk fills. Processes may share it.
Registry sqlite_tile_store(const std::string& path,
                           StoreSize limit = {65536, std::uint64_t{4} << 30U});

/// Natively. Removes that cache if its disk has less than `needed_bytes` free, and would then have
/// enough. It leaves any other file alone. Blocks on the disk.
void free_sqlite_tile_store(const std::string& path, std::uint64_t needed_bytes);

/// In a browser, in `offstage::tile_store`. Pages of one origin may share the database. It shrinks
/// as the origin's quota fills.
Registry indexed_db_tile_store(const std::string& name,
                               StoreSize limit = {8192, std::uint64_t{256} << 20U});

}  // namespace offstage::universe
