#include <sqlite3.h>

#include <chrono>
#include <filesystem>
#include <span>
#include <stdexcept>
#include <thread>
#include <utility>

#include "offstage/universe/tile_store.hpp"

namespace offstage::universe {
namespace {

/// "OffT"
constexpr std::int64_t application_id = 0x4f666654;
constexpr std::chrono::milliseconds lock_limit{5000};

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

class SqliteStore final : public TileStore {
 public:
  SqliteStore(std::string path, StoreSize limit) : path_(std::move(path)), limit_(limit) {}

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
    execute("BEGIN IMMEDIATE");
    apply(changes);
    StoreSize now = totals();
    while (now.entries > limit_.entries || now.bytes > limit_.bytes) {
      run("DELETE FROM entries WHERE id = (SELECT id FROM entries ORDER BY used LIMIT 1)");
      if (sqlite3_changes(database_.get()) == 0) fail("its totals are wrong");
      now = totals();
    }
    execute("COMMIT");
    if (changes.clear) execute("PRAGMA incremental_vacuum");
    co_return now;
  }

 private:
  void connect() {
    if (database_) return;
    sqlite3* opened = nullptr;
    const int status = sqlite3_open(path_.c_str(), &opened);
    database_.reset(opened);
    check(status);
    sqlite3_busy_timeout(opened, lock_limit.count());

    const auto [owner, tables] = pair_from(
        "SELECT application_id, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id");
    if (owner != application_id) {
      if (owner != 0 || tables != 0) fail("it is a database of something else");
      execute(schema);
    }
    // Turning the log on does not wait for other connections, as all else does.
    const auto give_up = std::chrono::steady_clock::now() + lock_limit;
    while (try_execute("PRAGMA journal_mode = WAL") == SQLITE_BUSY) {
      if (std::chrono::steady_clock::now() > give_up) check(SQLITE_BUSY);
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    execute("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = OFF");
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
    if (!row) fail("it is damaged");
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
    if (status != SQLITE_OK) fail(sqlite3_errmsg(database_.get()));
  }

  /// Closing rolls back, and the next call starts afresh.
  [[noreturn]] void fail(const std::string& why) {
    database_.reset();
    throw std::runtime_error("\"" + path_ + "\": " + why);
  }

  std::string path_;
  StoreSize limit_;
  /// It stays open until its last statement is finalised.
  Connection database_{nullptr, sqlite3_close_v2};
};

}  // namespace

Registry sqlite_tile_store(const std::string& path, StoreSize limit) {
  // To SQLite, "", ":memory:" and "file:" are not the names of files.
  return tile_store([file = (std::filesystem::current_path() / path).string(), limit] {
    return std::make_unique<SqliteStore>(file, limit);
  });
}

}  // namespace offstage::universe
