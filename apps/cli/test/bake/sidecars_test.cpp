#include <tuple>

#include "fixtures.hpp"
#include "shell.hpp"
#include "world/png.hpp"

namespace offstage::cli::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

/// Beside an image of 72 by 36 pixels, which over the globe are 5 degrees each.
class Sidecars : public InFolder {
 protected:
  void SetUp() override {
    InFolder::SetUp();
    save_png(image, 72, 36, {}, [](int x, int) { return x < 70 ? 500 : 65535; });
  }

  std::string verdict(const std::string& name, const std::string& text,
                      universe::ElevationRange range = {}) const {
    save(name, text);
    const auto map = read_elevation_png(image, range);
    fs::remove(folder / name);
    return map ? "accepted" : map.error().message;
  }

  static std::string pam(const std::string& inside) {
    return "<PAMDataset>\n" + inside + "\n</PAMDataset>\n";
  }
  static std::string band(const std::string& inside) {
    return pam("<PAMRasterBand band=\"1\">\n" + inside + "\n</PAMRasterBand>");
  }

  static std::string as_windows_saves(const std::string& text) {
    std::string saved = "\xef\xbb\xbf";
    for (const char letter : text) saved += letter == '\n' ? "\r\n" : std::string(1, letter);
    return saved;
  }

  const fs::path image = folder / "Île.png";
  const std::string region = "0.01\n0\n0\n-0.01\n1.005\n42.995\n";
  const std::string degrees = R"(GEOGCS["WGS 84",PRIMEM["Greenwich",0],UNIT["degree",0.01745]])";
};

TEST_F(Sidecars, ThatDisagreeAreRefusedWithTheirNameAndTheCause) {
  const std::vector<std::tuple<std::string, std::string, std::string>> cases{
      {"Île.pgw", region, "is a region, from x 1 to 1.72"},
      {"Île.pgw", "5\n0\n0\n-4\n-177.5\n70\n", "is a region"},
      {"Île.pgw", "5\n0\n0\n-5\n2.5\n87.5\n", "starts at longitude 0"},
      {"Île.pgw", "5\n0\n0\n-5\n-172.5\n87.5\n", "starts at longitude -175"},
      {"Île.pgw", "5\n0\n0\n5\n-177.5\n-87.5\n", "flipped"},
      {"Île.pgw", "-5\n0\n0\n-5\n177.5\n87.5\n", "flipped"},
      {"Île.pgw", "5\n1\n1\n-5\n-177.5\n87.5\n", "rotated"},
      {"Île.pgw", "30\n0\n0\n-30\n440750\n3751290\n", "projected"},
      {"Île.pgw", "5\n0\n0\n-5\n", "six numbers"},
      {"Île.prj", R"(PROJCS["Mercator",)" + degrees + "]", "projected"},
      {"Île.prj", "+proj=moll", "projected"},
      {"Île.prj", R"(GEOGCS["NTF",PRIMEM["Paris",2.33722917]])", "Greenwich"},
      {"Île.png.aux.xml", pam("<GeoTransform>0, 5, 0, 90, 0, -5</GeoTransform>"), "longitude 0"},
      {"Île.png.aux.xml", pam("<SRS>EPSG:3857</SRS>"), "projected"},
      {"Île.png.aux.xml", pam(R"(<GCPList><GCP Pixel="0" X="3"/></GCPList>)"), "control points"},
      {"Île.png.aux.xml", band("<NoDataValue>6.5535E+04</NoDataValue>"), "65535 are no data"},
      {"Île.png.aux.xml", band("<Offset>-100</Offset><Scale>0.1</Scale>"), "range=-100,6453.5"},
      {"Île.png.aux.xml", band("<UnitType>ft</UnitType>"), "range=0,19975.068"},
      {"Île.png.aux.xml", "<PAMDataset>", "not XML"}};
  for (const auto& [name, text, cause] : cases) {
    EXPECT_THAT(verdict(name, text),
                AllOf(HasSubstr(image.string()), HasSubstr('"' + name + '"'), HasSubstr(cause)));
    EXPECT_THAT(verdict(name, as_windows_saves(text)), HasSubstr(cause));
  }
}

TEST_F(Sidecars, ThatAgreeChangeNothing) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"Île.pgw", "5\n0\n0\n-5\n-177.5\n87.5\n"},
      {"Île.pgw", "5,0\n0,0\n0,0\n-5,0\n-177,5\n87,5"},
      {"Île.pgw", "5\n0\n0\n-5\n-180\n90\n"},
      {"Île.prj", degrees},
      {"Île.prj", ""},
      {"Île.png.aux.xml",
       pam("<SRS>EPSG:4326</SRS><GeoTransform>-1.8e+02, 5, 0, 90, 0, -5</GeoTransform>")},
      {"Île.png.aux.xml", pam("<!-- <SRS>EPSG:3857</SRS> -->")},
      {"Île.png.aux.xml", band("<NoDataValue>0</NoDataValue><Scale>1</Scale>")},
      {"Île.png.aux.xml", band("<NoDataValue>-32768</NoDataValue>")},
      {"Île.png.aux.xml", band("<NoDataValue>nan</NoDataValue>")},
      {"Île 2.pgw", region},
      {"Île.tfw", region}};
  for (const auto& [name, text] : cases) {
    EXPECT_EQ(verdict(name, text), "accepted") << text;
    EXPECT_EQ(verdict(name, as_windows_saves(text)), "accepted") << text;
  }
  EXPECT_EQ(
      verdict("Île.png.aux.xml", band("<Offset>-100</Offset><Scale>0.1</Scale>"), {-100, 6453.5}),
      "accepted");
}

TEST_F(Sidecars, AreFoundUnderEachUsualNameAndThroughALink) {
  for (const char* name : {"Île.PGW", "ÎLE.Pgw", "Île.pngw", "Île.wld", "Île.png.wld"}) {
    EXPECT_THAT(verdict(name, region), HasSubstr("is a region")) << name;
  }
  EXPECT_THAT(verdict("Île.PNG.AUX.XML", pam("<SRS>EPSG:3857</SRS>")), HasSubstr("projected"));
  save("Île.pgw", region);
  fs::create_symlink(image, folder / "link.png");
  const Outcome baked = shell("cd " + word(folder) + "; " + word(OFFSTAGE_COMMAND) +
                              " bake --level 0 --elevation link.png --elevation-range=0,1");
  EXPECT_EQ(baked.status, 2);
  EXPECT_THAT(baked.err, AllOf(HasSubstr("link.png"), HasSubstr("Île.pgw")));
}

TEST_F(Sidecars, NameNoDataInTheFilesOwnDepthOrByItsPalette) {
  const std::string no_data = band("<NoDataValue>255</NoDataValue>");
  save_png(image, 72, 36, {.depth = 8}, [](int x, int) { return x == 3 ? 65535 : 500; });
  EXPECT_THAT(verdict("Île.png.aux.xml", no_data), HasSubstr("no data"));
  save_png(image, 72, 36, {PNG_COLOR_TYPE_PALETTE, 8}, [](int x, int) { return x * 500; });
  EXPECT_THAT(verdict("Île.png.aux.xml", no_data), HasSubstr("no data"));
}

TEST_F(Sidecars, AreNotNeededToRefuseATransparentPixel) {
  for (const int type : {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_PALETTE,
                         PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGBA}) {
    const PngFormat format{.type = type, .depth = 8, .white_is_clear = true};
    save_png(image, 8, 4, format, [](int x, int y) { return x == 5 && y == 2 ? 65535 : 500; });
    EXPECT_THAT(verdict("other", ""), HasSubstr("pixel (5, 2) is transparent")) << type;
    save_png(image, 8, 4, format, [](int, int) { return 500; });
    EXPECT_EQ(verdict("other", ""), "accepted") << type;
  }
}

}  // namespace
}  // namespace offstage::cli::testing
