#include <sqlite3.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <filesystem>
#include <limits>
#include <span>
#include <stdexcept>
#include <thread>
#include <utility>

#include "cache/sqlite_files.hpp"
#include "offstage/universe/tile_store.hpp"

namespace offstage::universe {
namespace {

constexpr std::chrono::milliseconds lock_limit{5000};
/// The cache leaves this much of its disk free, or half of what would be free without it.
constexpr std::uint64_t spare_bytes = std::uint64_t{1} << 30U;
/// Reading every page of a larger file would take longer than an operation may.
constexpr std::uint64_t most_bytes_checked_whole = std::uint64_t{512} << 20U;

/// Recency lies apart from the bytes, so that a hit rewrites one small row.
constexpr const char* schema = R"(
  PRAGMA page_size = 16384;
  PRAGMA auto_vacuum = INCREMENTAL;
  BEGIN IMMEDIATE;
  PRAGMA application_id = 0x4f666654;
  CREATE TABLE IF NOT EXISTS tiles(id INTEGER PRIMARY KEY, bytes BLOB NOT NULL);
  CREATE TABLE IF NOT EXISTS entries(
    id INTEGER PRIMARY KEY, hash BLOB NOT NULL UNIQUE, size INTEGER NOT NULL, used INTEGER NOT NULL);
  CREATE INDEX IF NOT EXISTS by_use ON entries(used);
  CREATE TABLE IF NOT EXISTS totals AS SELECT 0 AS entries, 0 AS bytes;
  CREATE TRIGGER IF NOT EXISTS added AFTER INSERT ON entries BEGIN
    UPDATE totals SET entries = entries + 1, bytes = bytes + new.size;
  END;
  CREATE TRIGGER IF NOT EXISTS removed AFTER DELETE ON entries BEGIN
    UPDATE totals SET entries = entries - 1, bytes = bytes - old.size;
    DELETE FROM tiles WHERE id = old.id;
  END;
  COMMIT;)";

using Connection = std::unique_ptr<sqlite3, decltype(&sqlite3_close)>;
using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

enum class Health : std::uint8_t { unchecked, sound, damaged, removed };

class SqliteStore final : public TileStore {
 public:
  SqliteStore(std::string path, StoreSize limit, std::shared_ptr<std::atomic<Health>> health)
      : path_(std::move(path)), limit_(limit), health_(std::move(health)) {}
  ~SqliteStore() override { disconnect(); }

  Steps<StoreSize> size() override {
    connect();
    co_return totals();
  }

  Steps<std::optional<RowBytes>> read(RowIndex index) override {
    connect();
    std::optional<RowBytes> row;
    if (const Statement found =
            run("SELECT bytes FROM entries JOIN tiles USING(id) WHERE hash = ?", index)) {
      const auto* first = static_cast<const std::uint8_t*>(sqlite3_column_blob(found.get(), 0));
      row.emplace(first, first + sqlite3_column_bytes(found.get(), 0));
    }
    co_return row;
  }

  Steps<StoreSize> commit(StoreChanges changes) override {
    connect();
    require_sound();
    const std::uint64_t room = room_on_disk();
    execute("BEGIN IMMEDIATE");
    apply(changes);
    StoreSize now = totals();
    while (now.entries > limit_.entries || now.bytes > std::min(limit_.bytes, room)) {
      run("DELETE FROM entries WHERE id = (SELECT id FROM entries ORDER BY used LIMIT 1)");
      if (sqlite3_changes(database_.get()) == 0) fail_as_damaged();
      now = totals();
    }
    execute("COMMIT");
    if (changes.clear || files_.bytes() > room) {
      execute("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)");
    }
    co_return now;
  }

 private:
  void connect() {
    if (*health_ == Health::removed) fail(removal);
    if (database_) return;
    files_.remove_leftovers();
    if (const Result<void> ours = files_.check_ownership(); !ours) fail(ours.error().message);
    sqlite3* opened = nullptr;
    const int status = sqlite3_open(path_.c_str(), &opened);
    database_.reset(opened);
    check(status);
    sqlite3_busy_timeout(opened, lock_limit.count());

    const auto [owner, tables] = pair_from(
        "SELECT application_id, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id");
    if (std::cmp_not_equal(owner, application_id)) {
      if (owner != 0 || tables != 0) fail("it is a database of something else");
      execute(schema);
    }
    const bool has_no_log =
        run("SELECT 1 FROM pragma_journal_mode WHERE journal_mode != 'wal'") != nullptr;
    if (has_no_log) require_sound();
    // Turning the log on does not wait for other connections, as all else does.
    const auto give_up = std::chrono::steady_clock::now() + lock_limit;
    while (try_execute("PRAGMA journal_mode = WAL") == SQLITE_BUSY) {
      if (std::chrono::steady_clock::now() > give_up) check(SQLITE_BUSY);
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    execute("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = OFF");
  }

  void disconnect() {
    // The last connection to close copies the log into the database, which is a write too.
    if (database_ && *health_ != Health::sound && files_.has_log()) {
      sqlite3_db_config(database_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
    }
    database_.reset();
  }

  /// Looks for damage before the first write. Reads need not wait for that: rows have checksums.
  void require_sound() {
    if (*health_ == Health::unchecked) {
      const char* const find_damage =
          files_.bytes() <= most_bytes_checked_whole
              ? "SELECT 1 FROM pragma_quick_check WHERE quick_check != 'ok'"
              : "SELECT 1 FROM pragma_quick_check('entries') WHERE quick_check != 'ok'";
      const bool is_sound =
          !run(find_damage) && run("SELECT 1 FROM totals WHERE (entries, bytes) = "
                                   "(SELECT count(*), total(size) FROM entries)");
      Health before = Health::unchecked;
      health_->compare_exchange_strong(before, is_sound ? Health::sound : Health::damaged);
    }
    if (*health_ != Health::sound) fail_as_damaged();
  }

  /// The bytes that the cache may take. They follow what else is put on the disk.
  std::uint64_t room_on_disk() const {
    const std::optional<std::uint64_t> free = files_.free_space();
    if (!free) return std::numeric_limits<std::uint64_t>::max();
    const std::uint64_t without_cache = *free + files_.bytes();
    return without_cache - std::min(without_cache / 2, spare_bytes);
  }

  void apply(const StoreChanges& changes) {
    const auto erase = [&](const RowIndex& index) {
      run("DELETE FROM entries WHERE hash = ?", index);
    };
    if (changes.clear) execute("DELETE FROM entries");
    for (const RowIndex& index : changes.erased) erase(index);
    for (const RowIndex& index : changes.used) {
      run("UPDATE entries SET used = (SELECT max(used) + 1 FROM entries) WHERE hash = ?", index);
    }
    for (const auto& [index, bytes] : changes.written) {
      erase(index);
      run("INSERT INTO entries(hash, size, used) "
          "VALUES(?, length(?), (SELECT ifnull(max(used), 0) + 1 FROM entries))",
          index, bytes);
      run("REPLACE INTO tiles VALUES(last_insert_rowid(), ?)", bytes);
    }
  }

  StoreSize totals() {
    const auto [entries, bytes] = pair_from("SELECT entries, bytes FROM totals");
    return {static_cast<std::uint64_t>(entries), static_cast<std::uint64_t>(bytes)};
  }

  std::pair<std::int64_t, std::int64_t> pair_from(const char* query) {
    const Statement row = run(query);
    if (!row) fail_as_damaged();
    return {sqlite3_column_int64(row.get(), 0), sqlite3_column_int64(row.get(), 1)};
  }

  /// Gives the statement at its first row, or null if it has none.
  template <class... Blobs>
  Statement run(const char* sql, const Blobs&... blobs) {
    sqlite3_stmt* prepared = nullptr;
    check(sqlite3_prepare_v2(database_.get(), sql, -1, &prepared, nullptr));
    Statement statement(prepared, sqlite3_finalize);
    [[maybe_unused]] int place = 0;
    (check(sqlite3_bind_blob64(prepared, ++place, blobs.data(), blobs.size(), SQLITE_STATIC)), ...);
    const int status = sqlite3_step(prepared);
    if (status == SQLITE_ROW) return statement;
    if (status != SQLITE_DONE) check(status);
    return {nullptr, sqlite3_finalize};
  }

  int try_execute(const char* script) {
    return sqlite3_exec(database_.get(), script, nullptr, nullptr, nullptr);
  }
  void execute(const char* script) { check(try_execute(script)); }

  void check(int status) {
    if (status == SQLITE_OK) return;
    if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB) fail_as_damaged();
    // A quota, or a limit on a file's size, shows only as a write that failed.
    const int cause = sqlite3_extended_errcode(database_.get());
    if (cause == SQLITE_FULL || cause == SQLITE_IOERR_WRITE || cause == SQLITE_IOERR_SHMSIZE) {
      give_way();
    }
    fail(sqlite3_errmsg(database_.get()));
  }

  /// Deleting rows takes room for the log, so on a full disk only deleting the files frees any.
  [[noreturn]] void give_way() {
    if (*health_ == Health::damaged) fail_as_damaged();
    *health_ = Health::removed;
    disconnect();
    files_.remove();
    fail(removal);
  }

  [[noreturn]] void fail_as_damaged() {
    Health before = *health_;
    while (before != Health::removed && !health_->compare_exchange_weak(before, Health::damaged)) {
    }
    fail(before == Health::removed ? removal : "it is damaged; delete it to start again");
  }

  /// Closing rolls back, and the next call starts afresh.
  [[noreturn]] void fail(const std::string& why) {
    disconnect();
    throw std::runtime_error("\"" + path_ + "\": " + why);
  }

  static constexpr const char* removal = "the disk has no room for it, so it was removed";

  std::string path_;
  SqliteFiles files_{path_};
  StoreSize limit_;
  /// What either connection of the cache has found.
  std::shared_ptr<std::atomic<Health>> health_;
  /// It stays open until its last statement is finalised.
  Connection database_{nullptr, sqlite3_close_v2};
};

}  // namespace

Registry sqlite_tile_store(const std::string& path, StoreSize limit) {
  // To SQLite, "", ":memory:" and "file:" are not the names of files.
  return tile_store([file = (std::filesystem::current_path() / path).string(), limit,
                     health = std::make_shared<std::atomic<Health>>(Health::unchecked)] {
    return std::make_unique<SqliteStore>(file, limit, health);
  });
}

void free_sqlite_tile_store(const std::string& path, std::uint64_t needed_bytes) {
  const SqliteFiles files(std::filesystem::current_path() / path);
  const std::uint64_t free = files.free_space().value_or(needed_bytes);
  if (free < needed_bytes && free + files.bytes() >= needed_bytes) files.remove();
}

}  // namespace offstage::universe
