// Elevation data that the command reads through offstage-elevation.

#include <format>

#include "bake_command.hpp"
#include "support/shared_folder.hpp"

namespace offstage::cli::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class BakeElevation : public BakeCommand {
 protected:
  void SetUp() override {
    BakeCommand::SetUp();
    if (!exists(fs::path(OFFSTAGE_COMMAND).parent_path() / "offstage-elevation")) {
      GTEST_SKIP() << "there is no GDAL";
    }
  }

  /// A level square of 64 pixels, whose north-west corner is at 20 N, 90 E.
  std::string plateau(const std::string& name, int metres, double degrees) const {
    save_png(folder / (name + ".png"), 64, 64, {}, [&](int, int) { return metres; });
    const double pixel = degrees / 64;
    save(name + ".pgw",
         std::format("{0}\n0\n0\n-{0}\n{1}\n{2}\n", pixel, 90 + pixel / 2, 20 - pixel / 2));
    return "--elevation " + name + ".png ";
  }

  std::vector<double> heights(const std::string& arguments) const {
    std::vector<double> metres;
    const nlohmann::json baked = report(arguments);
    for (const auto& probe : baked["probes"]) metres.push_back(probe["metres"]);
    return metres;
  }
};

TEST_F(BakeElevation, LaysFinerDataOverCoarserWithNoCliffAndHasSeaLevelElsewhere) {
  const std::string fine = plateau("fine", 3000, 1);
  const std::string coarse = plateau("coarse", 1000, 8);
  std::string rest = "--elevation-range=0,65535 --level 7 --bounds=19,90,20,120 --probe=19.5,119";
  for (int k = 0; k <= 100; ++k) rest += std::format(" --probe=19.5,{}", 90.5 + k * 0.05);
  const std::vector<double> metres = heights(fine + coarse + rest);
  ASSERT_EQ(metres.size(), 102);
  EXPECT_EQ(metres[0], 0);
  EXPECT_NEAR(metres[1], 3000, 0.1);
  EXPECT_NEAR(metres.back(), 1000, 0.1);
  for (std::size_t k = 2; k < metres.size(); ++k) EXPECT_NEAR(metres[k], metres[k - 1], 1200) << k;
  EXPECT_EQ(heights(coarse + fine + rest + " --port process"), metres);
}

TEST_F(BakeElevation, LaysAFileOverAPngOfTheGlobeAndCachesEachRevisionApart) {
  save_png(folder / "globe.png", 64, 32, {}, [](int, int) { return 200; });
  const std::string rest =
      "--elevation globe.png --elevation-range=0,65535 --no-detail --level 4 --bounds=10,90,20,130 "
      "--probe=16,94 --probe=16,129 --cache tiles --out map.png ";
  EXPECT_THAT(heights(rest + plateau("file", 3000, 8)), ::testing::ElementsAre(3000, 200));
  EXPECT_EQ(report(rest + "--elevation file.png")["cache"]["misses"], 0);
  EXPECT_THAT(heights(rest + plateau("file", 2000, 8)), ::testing::ElementsAre(2000, 200));
}

TEST_F(BakeElevation, MapsAnInlandHollowAsLandAndABayOfTheSameDepthAsSea) {
  const std::string file = plateau("coast", 0, 4);
  save_png(folder / "coast.png", 64, 64, {}, [](int x, int y) {
    return y >= 20 && y < 44 && (x < 24 || (x >= 40 && x < 56)) ? 20 : 400;
  });
  report(file + "--elevation-range=-100,65435 --level 6 --bounds=16,90,20,94 --out map.png");
  const Picture map = read_picture(folder / "map.png");
  EXPECT_FALSE(map.is_blue(map.width * 3 / 4, map.height / 2));
  EXPECT_TRUE(map.is_blue(map.width / 4, map.height / 2));
}

TEST_F(BakeElevation, NamesAFileThatItCannotUse) {
  save("notes.tif", "Buy milk.");
  for (const auto& [arguments, cause] :
       {std::pair<std::string, std::string>("--elevation notes.tif", "\"notes.tif\""),
        {plateau("bare", 1, 1), "--elevation-range"}}) {
    const Outcome refused = bake("--level 0 " + arguments);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr(cause));
  }
}

TEST_F(BakeElevation, WarnsOfAnAreaWithNoDataAndOfHeightsPastAnyMountain) {
  const std::string flags = plateau("file", 60000, 1) + "--level 4 --bounds=";
  EXPECT_THAT(bake(flags + "19,90,20,91 --elevation-range=0,6000").err,
              ::testing::Not(HasSubstr("offstage:")));
  EXPECT_THAT(bake(flags + "-20,90,-19,91 --elevation-range=0,65535").err,
              AllOf(HasSubstr("offstage:"), HasSubstr("round latitude 19.50"), HasSubstr("60 km")));
}

TEST_F(BakeElevation, SaysThatTheGpuCannotMakeItsTiles) {
  const Outcome baked =
      bake(plateau("hill", 100, 1) + "--elevation-range=0,65535 --level 0 --producer gpu");
  EXPECT_EQ(baked.status, 0) << baked.err;
  EXPECT_THAT(baked.err, HasSubstr("the pool makes the tiles: the GPU reads no elevation files"));
}

TEST_F(BakeElevation, NamesOnlyTheHostOfAnAddress) {
  // With no {z}, it is refused before any request.
  const Outcome refused = bake("--level 0 --elevation 'http://me:secret@localhost/secret?secret'");
  EXPECT_THAT(refused.err,
              AllOf(HasSubstr("http://localhost"), ::testing::Not(HasSubstr("secret"))));
  EXPECT_EQ(refused.err.find("localhost"), refused.err.rfind("localhost")) << refused.err;
}

TEST_F(BakeElevation, SaysWhatACommandWithNoReaderLacks) {
  fs::copy_file(OFFSTAGE_COMMAND, folder / "offstage");
  const Outcome refused =
      shell("cd " + word(folder) + "; ./offstage bake --level 0 --elevation-range=0,1 " +
            plateau("region", 1, 1));
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, AllOf(HasSubstr("region.png"), HasSubstr("is a region"),
                                 HasSubstr("offstage-elevation")));
}

TEST_F(BakeElevation, AgreesWithRealFilesToWithinTheRiseOverAPixel) {
  struct Place {
    const char* file;
    double lat, lon, metres, rise;
  };
  for (const auto& [file, lat, lon, metres, rise] :
       {Place{"N42E001.hgt.zip", 42.666667, 1.398333, 3100, 30},
        {"N42E001.hgt.zip", 42.5075, 1.5217, 1036, 15},
        {"baltoro_srtm_clip.tif", 35.8808, 76.5133, 8566, 60},
        {"baltoro_srtm_clip.tif", 35.7417, 76.5133, 4574, 10},
        {"srtm_oetztal.tif", 46.8854, 10.8671, 3698, 40},
        {"dem_SouthGlacier.tif", 60.82, -139.13, 2402, 10},
        {"grand-canyon", 36.07, -112.3, 1542, 30},
        {"andorra", 42.5917, 1.4433, 2905, 15}}) {  // NOLINT(modernize-use-std-numbers)
    const fs::path path = ::test::shared_data_path("elevation/" + std::string(file));
    if (!fs::exists(path)) GTEST_SKIP() << path << " is missing";
    const std::string where = std::format(" --level 13 --bounds={0},{1},{2},{3} --probe={0},{1}",
                                          lat, lon, lat + 1e-4, lon + 1e-4);
    EXPECT_NEAR(heights("--elevation " + word(path) + where).at(0), metres, rise) << file;
  }
}

}  // namespace
}  // namespace offstage::cli::testing
