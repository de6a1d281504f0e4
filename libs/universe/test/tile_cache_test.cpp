#include "offstage/universe/tile_cache.hpp"

#include <gtest/gtest.h>
#include <sqlite3.h>
#include <unistd.h>

#include <atomic>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <tuple>

#include "cache/row.hpp"
#include "offstage/promise.hpp"
#include "support/files.hpp"
#include "tiles.hpp"

namespace offstage::universe {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

TileOrder order_for(int face) { return {body(BodyKind::moon), {{face}, 5}}; }

TEST(TileRow, TheKeyHasEveryFieldAndAMapByItsContent) {
  const TileName base{"cpu@2", rough_map(), {{1, 2, 3, 0}, 9}};
  std::vector<TileName> names(13, base);
  names[1].space = "gpu@2";
  names[2].surface.seed.words[3] ^= 1;
  names[3].surface.seaLevel.reset();
  names[4].surface.grammar.shares.craters = 1e-9;
  names[5].surface.elevationRange.white += 1;
  names[6].surface.elevationMap = mapped(36, 18, [](int x, int) { return x; }).elevationMap;
  names[7].request.region = {1, 2, 0, 3};
  names[8].request.region.face = 2;
  names[9].request.region.level = 3;
  names[10].request.resolution = 10;
  names[11].request.border = 1;
  names[12].request.seabed = true;
  KeyMaker keys;
  std::set<RowIndex> indices;
  for (const TileName& name : names) indices.insert(index_of(keys.key_of(name)));
  EXPECT_EQ(indices.size(), names.size());
  EXPECT_EQ(keys.key_of({base.space, rough_map(), base.request}), keys.key_of(base));
}

TEST(TileRow, IsRefusedIfAnyByteIsWrongOrMissingOrItsTileIsNotSound) {
  const auto [surface, request, drainage] = order_for(0);
  const RowBytes key = KeyMaker().key_of({"cpu", surface, request});
  const Heightfield tile = tile_of(surface, request);
  const RowBytes row = encode_row(key, tile);
  ASSERT_EQ(row.size(), 259 + 8 + 81 * 4 + 25 * 12 + 8);
  EXPECT_EQ(digest(decode_row(row, key, request).value()), digest(tile));
  for (std::ptrdiff_t k = 0; k < std::ssize(row); ++k) {
    RowBytes damaged = row;
    damaged[k] ^= 4;
    ASSERT_FALSE(decode_row(damaged, key, request)) << k;
    ASSERT_FALSE(decode_row({row.begin(), row.begin() + k}, key, request)) << k;
  }
  const auto passes = [&](auto damage) {
    Heightfield damaged(tile);
    damage(damaged);
    return decode_row(encode_row(key, damaged), key, request).has_value();
  };
  EXPECT_TRUE(passes([](Heightfield& t) { t.water[0] = 5; }));
  EXPECT_FALSE(passes([](Heightfield& t) { t.water[0] = INFINITY; }));
  EXPECT_FALSE(passes([](Heightfield& t) { t.elevations[0] = NAN; }));
  EXPECT_FALSE(passes([](Heightfield& t) { t.maxElevation += 1; }));
  EXPECT_FALSE(passes([](Heightfield& t) { t.water = Buffer<float>(26); }));
  EXPECT_FALSE(
      decode_row(encode_row(KeyMaker().key_of({"gpu", surface, request}), tile), key, request));
}

TEST(TileRow, KeepsWhicheverOfCoverAndWaterItsTileHas) {
  const auto [surface, request, drainage] = order_for(0);
  const RowBytes key = KeyMaker().key_of({"own", {}, request});
  for (int has = 0; has < 3; ++has) {
    Heightfield tile = tile_of(surface, request);
    if (has != 1) tile.cover = {};
    if (has != 2) tile.water = {};
    EXPECT_EQ(digest(decode_row(encode_row(key, tile), key, request).value()), digest(tile)) << has;
  }
}

/// An empty store, in which reads or commits hang until they are let go.
struct Hangs {
  std::atomic<bool> reads = false;
  std::atomic<bool> commits = false;
};

class HangingStore final : public TileStore {
 public:
  explicit HangingStore(Hangs& hangs) : hangs_(hangs) {}

  Steps<StoreSize> size() override {
    hangs_.reads.wait(true);
    co_return StoreSize{};
  }
  Steps<std::optional<RowBytes>> read(RowIndex /*index*/) override {
    hangs_.reads.wait(true);
    co_return std::nullopt;
  }
  Steps<StoreSize> commit(StoreChanges /*changes*/) override {
    hangs_.commits.wait(true);
    co_return StoreSize{};
  }

 private:
  Hangs& hangs_;
};

struct Cache : testing::Test {
  void TearDown() override {
    let_go();
    cache.reset();
  }

  void open(const Registry& store, TileCacheOptions options = {1024, forever, forever}) {
    options.log = [this](LogLevel, std::string_view line) { warnings.emplace_back(line); };
    cache.emplace(pool.inbox(), threads(store), std::move(options));
  }
  void open(StoreSize limit = {100, 1'000'000}) { open(sqlite_tile_store(file, limit)); }
  Registry hanging() {
    return tile_store([this] { return std::make_unique<HangingStore>(hangs); });
  }
  void let_go() {
    for (std::atomic<bool>* flag : {&hangs.reads, &hangs.commits}) {
      *flag = false;
      flag->notify_all();
    }
  }

  Job<Heightfield> submit(int face) {
    return CachedTiles(*cache, PoolTiles(pool)).submit(order_for(face));
  }

  /// Checks each tile, and returns how many had to be made.
  std::uint64_t fetch(std::initializer_list<int> faces, bool flushes = true) {
    const std::uint64_t before = pool.stats().completed;
    for (const int face : faces) {
      const TileOrder order = order_for(face);
      EXPECT_EQ(digest(submit(face).get().value()), digest(tile_of(order.surface, order.request)));
      if (flushes) std::ignore = cache->flush().get();
    }
    return pool.stats().completed - before;
  }

  /// A program that is killed leaves its log.
  void edit_file(const char* script, bool leaves_log = false) const {
    sqlite3* database = nullptr;
    sqlite3_open(file.c_str(), &database);
    sqlite3_db_config(database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, leaves_log ? 1 : 0, nullptr);
    EXPECT_EQ(sqlite3_exec(database, script, nullptr, nullptr, nullptr), SQLITE_OK);
    sqlite3_close(database);
  }

  /// By name. A link gives where it leads.
  std::map<std::string, std::string> files() const {
    std::map<std::string, std::string> found;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      found[entry.path().filename()] =
          entry.is_symlink() ? fs::read_symlink(entry).string() : ::test::contents_of(entry);
    }
    return found;
  }

  /// Uses the cache in every way, and returns its warning.
  std::string expect_no_change() {
    cache.reset();
    const auto before = files();
    warnings.clear();
    open();
    fetch({0, 5});
    EXPECT_FALSE(cache->clear().get());
    cache.reset();
    EXPECT_TRUE(files() == before);
    return warnings.empty() ? "" : warnings.front();
  }

  void empty_folder() {
    cache.reset();
    fs::remove_all(folder);
    fs::create_directory(folder);
  }

  const ::test::TemporaryFolder temporary{"tiles é?"};
  const fs::path folder = temporary.path;
  const std::string file = folder / "tiles.db";
  Hangs hangs;
  std::vector<std::string> warnings;
  Pool pool{inlined(registry<GenerateHeightfield>())};
  std::optional<TileCache> cache;
};

TEST_F(Cache, KeepsATerrainsTilesUnderItsNameWithTheirTrueExtremes) {
  open();
  const auto first_height = [&](const char* name, float metres) {
    const TileMaker level = [&](const HeightfieldRequest& request, const JobOptions&) {
      return ready_job(pool.inbox(), Heightfield{request.region, 2, 0, {metres, 0, 0, 0}});
    };
    const Heightfield tile = cache->wrap(level, name)({{3}, 2, 0}, {}).get().value();
    EXPECT_TRUE(cache->flush().get());
    return std::pair(tile.elevations[0], tile.maxElevation);
  };
  EXPECT_EQ(first_height("hill@1", 7).first, 7);
  EXPECT_EQ(first_height("hill@1", 8), std::pair(7.F, 7.F));
  EXPECT_EQ(first_height("hill@2", 9).first, 9);
}

TEST_F(Cache, OnceWarmItMakesNothingInALaterRun) {
  open();
  EXPECT_EQ(fetch({0, 1, 2}), 3);
  EXPECT_EQ(cache->stats().writes, 3);
  open();
  EXPECT_EQ(fetch({2, 1, 0}), 0);
  EXPECT_EQ(cache->stats().hits, 3);
  EXPECT_EQ(cache->stats().misses + cache->stats().writes + cache->stats().errors, 0);
  EXPECT_EQ(cache->stats().size.bytes, 3 * 901);
}

TEST_F(Cache, KeepsProducersApartAndPassesOnWhatTheyDoNotSupport) {
  struct Picky : PoolTiles {
    using PoolTiles::PoolTiles;
    static std::string_view kind() { return "gpu"; }
    static bool supports(const TileOrder& order) { return order.request.region.face == 0; }
  };
  open();
  fetch({0, 1});
  SourceChain<TileOrder, Heightfield> chain(pool.inbox());
  chain.add(CachedTiles(*cache, Picky(pool), "gpu@1"));
  chain.add(CachedTiles(*cache, PoolTiles(pool)));
  EXPECT_EQ(chain.kind(), "gpu");
  EXPECT_TRUE(chain.submit(order_for(0)).get());
  EXPECT_EQ(cache->stats().hits, 0);
  EXPECT_TRUE(chain.submit(order_for(1)).get());
  EXPECT_EQ(cache->stats().hits, 1);
  EXPECT_TRUE(chain.fallbacks().empty());
  EXPECT_TRUE(
      chain.submit({.request = {.resolution = -9}}).get().error().message.contains("resolution"));
}

TEST_F(Cache, AMissReachesItsProducerWithItsLatestPriorityAndCanBeCancelledThere) {
  struct Idle {
    Inbox inbox;
    std::optional<Promise<Heightfield>> promise{};
    static std::string_view kind() { return "idle"; }
    static bool available() { return true; }
    Job<Heightfield> submit(const TileOrder& /*order*/) {
      Job<Heightfield> job;
      promise.emplace(inbox, job);
      return job;
    }
  };
  open(hanging());
  const auto idle = std::make_shared<Idle>(pool.inbox());
  Job<Heightfield> job = CachedTiles(*cache, idle, "idle").submit(order_for(0));
  job.reprioritize(-7);
  while (!idle->promise && pool.inbox().wait()) pool.pump();
  EXPECT_EQ(idle->promise->priority(), -7);
  job.cancel();
  EXPECT_TRUE(idle->promise->canceled());
}

TEST_F(Cache, DropsTheLeastRecentlyUsedAtEitherLimit) {
  for (const StoreSize limit : {StoreSize{3, 1'000'000}, StoreSize{100, 3000}}) {
    open(limit);
    ASSERT_TRUE(cache->clear().get());
    EXPECT_EQ(fetch({0, 1, 2, 0, 3}), 4);
    EXPECT_EQ(cache->stats().size.entries, 3);
    EXPECT_EQ(fetch({0, 2, 3}), 0);
    EXPECT_EQ(fetch({1}), 1);
  }
}

TEST_F(Cache, ReplacesDamagedRows) {
  open();
  fetch({0, 1, 2, 3});
  edit_file(
      "UPDATE tiles SET bytes = (SELECT bytes FROM tiles WHERE id = 4) WHERE id = 1;"
      "UPDATE tiles SET bytes = x'' WHERE id = 2; UPDATE tiles SET bytes = 7 WHERE id = 3");
  EXPECT_EQ(fetch({0, 1, 2, 3}), 3);
  EXPECT_EQ(cache->stats().invalid, 3);
  EXPECT_EQ(fetch({0, 1, 2, 3}), 0);
  EXPECT_EQ(cache->stats().size.entries, 4);
}

TEST_F(Cache, GivesTheSameTilesFromAFileThatIsCutShortOrIsAnotherDatabase) {
  open();
  fetch({0});
  cache.reset();
  fs::resize_file(file, 20'000);
  open();
  EXPECT_EQ(fetch({0, 0}), 2);
  cache.reset();

  fs::remove(file);
  edit_file("CREATE TABLE saves(game)");
  const auto written = fs::last_write_time(file);
  open();
  EXPECT_EQ(fetch({0, 0}), 2);
  EXPECT_FALSE(cache->clear().get());
  EXPECT_EQ(fs::last_write_time(file), written);
  ASSERT_EQ(warnings.size(), 2);
  EXPECT_TRUE(warnings[1].contains("something else")) << warnings[1];
}

TEST_F(Cache, LeavesAloneWhatHasANameThatSqliteNeeds) {
  for (const bool is_made : {false, true}) {
    for (const std::string suffix : {"-journal", "-wal", "-shm"}) {
      for (const bool is_link : {false, true}) {
        SCOPED_TRACE(testing::Message() << suffix << " made " << is_made << " link " << is_link);
        empty_folder();
        if (is_made) {
          open();
          fetch({0});
          cache.reset();
        }
        std::ofstream(is_link ? file + ".txt" : file + suffix) << "Day one.";
        if (is_link) fs::create_symlink(file + ".txt", file + suffix);
        EXPECT_TRUE(expect_no_change().contains("tiles.db" + suffix));
      }
    }
  }
}

TEST_F(Cache, StartsAgainBesideWhatSqliteLeftOfADeletedCacheButNotBesideLookalikes) {
  const auto read_then_delete = [&] {
    empty_folder();
    open();
    fetch({0});
    cache.reset();
    edit_file("SELECT * FROM totals", true);
    fs::remove(file);
    ASSERT_EQ(fs::file_size(file + "-wal"), 0);
  };
  for (const bool keeps_log : {true, false}) {
    read_then_delete();
    if (!keeps_log) fs::remove(file + "-wal");
    open();
    EXPECT_EQ(fetch({0, 0}), 1);
    EXPECT_TRUE(warnings.empty());
  }
  for (const char* suffix : {"-wal", "-shm"}) {
    read_then_delete();
    std::ofstream(file + suffix) << std::string(32768, 'x');
    EXPECT_TRUE(expect_no_change().contains("another file has")) << suffix;
  }
}

TEST_F(Cache, LooksForThoseNamesBesideWhereItsLinkLeads) {
  fs::create_symlink("trip", file);
  std::ofstream(folder / "trip-wal") << "Day two.";
  EXPECT_TRUE(expect_no_change().contains("trip-wal"));
  fs::remove(folder / "trip-wal");
  open();
  EXPECT_EQ(fetch({0, 0}), 1);
  EXPECT_TRUE(fs::is_symlink(file));
}

TEST_F(Cache, LeavesAloneAFileOfOneByteAndAnotherDatabaseEvenWithNoTablesOrWithALog) {
  std::ofstream(file) << "x";
  EXPECT_TRUE(expect_no_change().contains("not a database"));
  empty_folder();
  edit_file("PRAGMA user_version = 7");
  EXPECT_TRUE(expect_no_change().contains("something else"));

  empty_folder();
  edit_file("PRAGMA journal_mode = WAL; CREATE TABLE saves(game)", true);
  ASSERT_EQ(files().size(), 3);
  EXPECT_TRUE(expect_no_change().contains("something else"));
  fs::remove(file);
  EXPECT_TRUE(expect_no_change().contains("tiles.db-wal"));
}

TEST_F(Cache, WritesNothingToAFileWithAnyPageDamagedOrItsTotalsWrong) {
  open();
  fetch({0, 1});
  cache.reset();
  const std::string sound = files().at("tiles.db");
  constexpr std::size_t page = 16384;
  for (std::size_t at = page; at < sound.size(); at += page) {
    SCOPED_TRACE(at / page);
    std::ofstream(file, std::ios::binary) << std::string(sound).replace(at, 64, 64, '\xee');
    EXPECT_TRUE(expect_no_change().contains("damaged"));
  }
  std::ofstream(file, std::ios::binary) << sound;
  edit_file("UPDATE totals SET bytes = 1");
  EXPECT_TRUE(expect_no_change().contains("damaged"));
}

TEST_F(Cache, DoesNotCopyALogIntoADamagedFile) {
  open();
  fetch({0, 1});
  cache.reset();
  edit_file("UPDATE totals SET bytes = 1", true);
  const auto before = files();
  open();
  EXPECT_EQ(fetch({0, 1}), 0);
  cache.reset();
  for (const char* name : {"tiles.db", "tiles.db-wal"}) {
    EXPECT_TRUE(files()[name] == before.at(name)) << name;
  }
}

TEST_F(Cache, SeveralShareOneNewFileWithinItsLimit) {
  const Registry store = sqlite_tile_store(file, {4, 1'000'000});
  open(store);
  TileCache other(pool.inbox(), threads(store), {1024, forever, forever});
  std::vector<Job<Heightfield>> jobs;
  for (int face = 0; face < face_count; ++face) {
    jobs.push_back(submit(face));
    jobs.push_back(CachedTiles(other, PoolTiles(pool)).submit(order_for(face)));
  }
  for (Job<Heightfield>& job : jobs) EXPECT_TRUE(job.get());
  EXPECT_TRUE(other.flush().get() && cache->flush().get());
  EXPECT_EQ(cache->stats().size.entries, 4);
  EXPECT_EQ(cache->stats().errors + other.stats().errors, 0);
}

TEST_F(Cache, AnOlderRequestDoesNotRefillItAfterAClear) {
  open();
  fetch({0});
  Job<Heightfield> older = submit(1);
  Job<void> cleared = cache->clear();
  EXPECT_TRUE(older.get() && cleared.get() && cache->flush().get());
  EXPECT_EQ(cache->stats().size.entries, 0);
  EXPECT_EQ(fetch({0, 1, 1}), 2);
}

TEST_F(Cache, ACancelDuringTheLookUpMakesNothing) {
  hangs.reads = true;
  open(hanging());
  Job<Heightfield> job = submit(0);
  job.cancel();
  EXPECT_TRUE(job.settled());
  let_go();
  fetch({1});
  EXPECT_EQ(pool.stats().completed + pool.stats().canceled, 1);
}

TEST_F(Cache, DeliveryDoesNotWaitForWritesButAFlushDoes) {
  hangs.commits = true;
  open(hanging(), {2, forever, forever});
  EXPECT_EQ(fetch({0, 1, 2}, false), 3);
  Job<void> flushed = cache->flush();
  pool.pump();
  EXPECT_FALSE(flushed.settled());
  EXPECT_EQ(cache->stats().unwritten, 2);
  let_go();
  EXPECT_TRUE(flushed.get());
  EXPECT_EQ(cache->stats().writes, 2);
}

TEST_F(Cache, AStoreThatHangsIsWaitedForOnceAndUsedAgainWhenItAnswers) {
  for (const bool while_opening : {true, false}) {
    hangs.reads = while_opening;
    open(hanging(), {1024, 20ms, 20ms});
    if (!while_opening) fetch({0});
    hangs.reads = hangs.commits = true;
    EXPECT_EQ(fetch({0}, false), 1);
    EXPECT_EQ(cache->flush().get().error().code, ErrorCode::timed_out);
    const TileCacheStats before = cache->stats();
    EXPECT_EQ(fetch({1, 2, 3, 5}), 4);
    // On a slow machine, each worker's earlier wait may have been for nothing but the machine.
    EXPECT_LE(cache->stats().errors, before.errors + 2);
    EXPECT_EQ(cache->stats().unwritten, 0);
    let_go();
    while (cache->stats().writes == before.writes) fetch({4});
  }
}

TEST_F(Cache, OnceClosedItPassesRequestsThrough) {
  open();
  fetch({0});
  Job<Heightfield> open_job = submit(1);
  cache->close();
  EXPECT_TRUE(open_job.get());
  EXPECT_EQ(fetch({0}), 1);
  EXPECT_EQ(cache->flush().get().error().code, ErrorCode::terminated);
  EXPECT_EQ(cache->stats().errors + cache->stats().hits, 0);
}

}  // namespace
}  // namespace offstage::universe
