#include <map>
#include <nlohmann/json.hpp>

#include "fixtures.hpp"
#include "shell.hpp"

namespace offstage::cli::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class BakeCache : public InFolder {
 protected:
  /// Six tiles of a moon that is flat, so that they pack small.
  Outcome bake_flat(const std::string& cache, const std::string& before = "") const {
    save_png(folder / "flat.png", 2, 1, {}, [](int, int) { return 0; });
    return in_folder(before +
                     "$offstage bake --level 0 --body moon --elevation flat.png "
                     "--elevation-range=0,1 --json --cache " +
                     cache);
  }

  Outcome in_folder(const std::string& script) const {
    return shell("cd " + word(folder) + "; export offstage=" + word(OFFSTAGE_COMMAND) + "; " +
                 script);
  }

  static nlohmann::json counts_of(const Outcome& baked) {
    EXPECT_EQ(baked.status, 0) << baked.err;
    return nlohmann::json::parse(baked.out)["cache"];
  }

  /// Runs a script in a folder on a disk of its own. Any user may mount one in a new namespace.
  Outcome on_small_disk(const std::string& size, const std::string& script) const {
    return in_folder("mkdir -p disk; unshare -rm sh -ec 'mount -t tmpfs -o size=" + size +
                     " none disk; cd disk; " + script + "'");
  }
};

// tile-caches-1.tar.xz has what the first release left of `bake_flat`: when it ended, when it was
// killed while it copied its log into the database, and when it was killed at four steps of making
// the database.
TEST_F(BakeCache, OpensWhatTheFirstReleaseLeftWhole) {
  ASSERT_EQ(in_folder(word(CMAKE_COMMAND) + " -E tar xf " + word(OFFSTAGE_OLD_CACHES)).status, 0);
  const auto digest = nlohmann::json::parse(bake_flat("new.db").out)["digest"];
  const std::map<std::string, int> tiles_in{{"closed", 6},           {"log", 6},
                                            {"unsynced-journal", 0}, {"one-page", 0},
                                            {"hot-journal", 0},      {"turning-log-on", 0}};
  for (const auto& [name, tiles] : tiles_in) {
    ASSERT_TRUE(fs::exists(folder / name / "tiles.db")) << name;
    const Outcome baked = bake_flat(name + "/tiles.db");
    const nlohmann::json counts = counts_of(baked);
    EXPECT_EQ(counts["hits"], tiles) << name;
    EXPECT_EQ(counts["writes"], 6 - tiles) << name;
    EXPECT_EQ(counts["errors"], 0) << name << ": " << baked.err;
    EXPECT_EQ(nlohmann::json::parse(baked.out)["digest"], digest) << name;
    EXPECT_EQ(in_folder("ls " + name).out, "tiles.db\n") << name;
  }
}

TEST_F(BakeCache, StartsAgainWhenOnlyTheDatabaseOfAKilledBakeWasDeleted) {
  ASSERT_EQ(in_folder(word(CMAKE_COMMAND) + " -E tar xf " + word(OFFSTAGE_OLD_CACHES)).status, 0);
  fs::remove(folder / "log/tiles.db");
  EXPECT_EQ(counts_of(bake_flat("log/tiles.db"))["writes"], 6);
}

TEST_F(BakeCache, IsRemovedWhenItCannotGrowAndTheMapIsWritten) {
  // The shell counts in blocks of 512 or 1,024 bytes. The map fits either way, and the tiles do
  // not.
  const Outcome baked =
      in_folder("ulimit -f 4000; $offstage bake --level 2 --cache tiles.db --out map.png");
  EXPECT_EQ(baked.status, 0) << baked.err;
  EXPECT_THAT(baked.err, HasSubstr("no room"));
  EXPECT_THAT(names(), ElementsAre("map.png"));
}

TEST_F(BakeCache, GivesWayOnASmallDisk) {
  if (on_small_disk("1m", "true").status != 0) GTEST_SKIP() << "no disk can be mounted here";
  const std::string bake = "$offstage bake --body ice --cache tiles.db ";
  const std::string used = bake + "--level 1; cat /dev/zero >filler || true; ";
  const std::map<std::string, std::string> scripts{
      {"the cache fills the disk", bake + "--level 2"},
      {"the disk was full before", used + bake + "--level 0"},
      {"the disk fills during the bake", used + "truncate -s -200K filler; " + bake + "--level 1"}};
  for (const auto& [when, script] : scripts) {
    const Outcome baked = on_small_disk("6m", script + " --out map.png; test -s map.png");
    EXPECT_EQ(baked.status, 0) << when << ": " << baked.err;
  }

  // With room to spare, it keeps what fits in half of it.
  const Outcome shrunk =
      on_small_disk("24m", "for seed in a b c d e f g h i j; do " + bake +
                               "--level 1 --seed $seed >&2; done; stat -c %s tiles.db");
  ASSERT_EQ(shrunk.status, 0) << shrunk.err;
  EXPECT_NEAR(std::stod(shrunk.out), 12 << 20, 1 << 20);
}

}  // namespace
}  // namespace offstage::cli::testing
