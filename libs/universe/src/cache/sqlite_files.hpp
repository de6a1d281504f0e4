#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "offstage/result.hpp"

namespace offstage::universe {

/// "OffT", which marks a database as a tile cache.
inline constexpr std::uint32_t application_id = 0x4f666654;
inline constexpr std::uint32_t page_size = 16384;

/// A cache's database, and the three files that SQLite keeps beside it. Every call blocks on the
/// disk, and none disturbs a connection that is open.
class SqliteFiles {
 public:
  /// SQLite follows links, and keeps the other files beside the one that they lead to.
  explicit SqliteFiles(const std::filesystem::path& path);

  /// Fails, with its name, if any of the four exists and is not part of a tile cache. SQLite takes
  /// whatever has such a name for its own, and deletes or overwrites it.
  Result<void> check_ownership() const;

  /// Removes the log and the index that SQLite left, if their database has been deleted. Call it
  /// before opening a connection.
  void remove_leftovers() const;

  /// The size of the database and its log.
  std::uint64_t bytes() const;
  /// Whether the log holds anything for SQLite to copy into the database.
  bool has_log() const;
  /// The bytes that the disk has free, if it says.
  std::optional<std::uint64_t> free_space() const;

  /// Removes them, if they pass `check_ownership`. Their space is free at once, though other
  /// connections have them open.
  void remove() const;

 private:
  std::filesystem::path beside(const char* suffix) const;

  std::filesystem::path database_;
};

}  // namespace offstage::universe
