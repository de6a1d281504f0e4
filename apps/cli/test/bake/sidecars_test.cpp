#include <format>
#include <tuple>

#include "fixtures.hpp"
#include "world/png.hpp"

namespace offstage::cli::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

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
      {"Île.prj", "+proj=longlat +pm=180 +no_defs", "Greenwich"},
      {"Île.prj", "+proj=longlat +pm=paris", "Greenwich"},
      {"Île.prj", "+proj=ob_tran +o_proj=longlat +o_lat_p=40", "projected"},
      {"Île.png.msk", "II*", "is a mask"},
      {"Île.png.aux.xml", pam("<GeoTransform>0, 5, 0, 90, 0, -5</GeoTransform>"), "longitude 0"},
      {"Île.png.aux.xml", pam("<SRS>EPSG:3857</SRS>"), "projected"},
      {"Île.png.aux.xml", pam(R"(<GCPList><GCP Pixel="0" X="3"/></GCPList>)"), "control points"},
      {"Île.png.aux.xml", band("<NoDataValue>6.5535E+04</NoDataValue>"), "65535 are no data"},
      {"Île.png.aux.xml", band("<Offset>-100</Offset><Scale>0.1</Scale>"), "range=-100,6453.5"},
      {"Île.png.aux.xml", band("<UnitType>ft</UnitType>"), "range=0,19975.068"},
      {"Île.png.aux.xml", "<PAMDataset>", "not XML"}};
  for (const auto& [name, text, cause] : cases) {
    EXPECT_THAT(verdict(name, text), AllOf(HasSubstr('"' + name + '"'), HasSubstr(cause)));
    EXPECT_THAT(verdict(name, as_windows_saves(text)), HasSubstr(cause));
  }
}

TEST_F(Sidecars, MayBeLongButNotDeep) {
  const auto repeated = [](const std::string& part) {
    std::string text;
    for (int k = 0; k < 100'000; ++k) text += part;
    return text;
  };
  for (const char* level : {"<a>", "<a><!--</a>-->", "<a b='/>'>", "<a><![CDATA[</a>]]>"}) {
    EXPECT_THAT(verdict("Île.png.aux.xml", repeated(level)), HasSubstr("100 levels")) << level;
  }
  const std::string rows = repeated(R"(<Row i=">"><F>1</F><F/><!--<F>--></Row>)");
  EXPECT_EQ(verdict("Île.png.aux.xml", band(rows)), verdict("Île.png.aux.xml", band("")));
}

TEST_F(Sidecars, ThatAgreeChangeNothing) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"Île.pgw", "5\n0\n0\n-5\n-177.5\n87.5\n"},
      {"Île.pgw", "5,0\n0,0\n0,0\n-5,0\n-177,5\n87,5"},
      {"Île.pgw", "5\n0\n0\n-5\n-180\n90\n"},
      {"Île.prj", degrees},
      {"Île.prj", ""},
      {"Île.prj", "+proj=longlat +pm=0"},
      {"Île.prj", "+proj=longlat +pm=greenwich"},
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

TEST_F(Sidecars, TellVoidsThatWereClampedFromTheGroundsOwnExtreme) {
  // The ground rises from `lowest` at one corner. Voids run down a column from the top.
  const auto judge = [&](const std::string& no_data, int lowest, int column, int voids) {
    save_png(image, 72, 36, {}, [&](int x, int y) {
      const int height =
          x == column && y < voids ? 0 : lowest + std::min(x, 72 - x) * 1400 + y * 10;
      return no_data == "1e38" ? 65535 - height : height;
    });
    return verdict("Île.png.aux.xml", band("<NoDataValue>" + no_data + "</NoDataValue>"));
  };
  for (const char* no_data : {"-32768", "-9999", "nan", "1e38"}) {
    SCOPED_TRACE(no_data);
    EXPECT_EQ(judge(no_data, 0, 0, 0), "accepted");
    EXPECT_THAT(judge(no_data, 0, 3, 20), HasSubstr("look like voids"));
    EXPECT_THAT(judge(no_data, 0, 30, 1), HasSubstr("look like voids"));
    EXPECT_THAT(judge(no_data, 5000, 3, 1), HasSubstr("look like voids"));
  }
  // A trench may be steep, where other ground is steeper.
  save_png(image, 72, 36, {}, [](int x, int y) {
    if (x == 9 && y == 9) return 0;
    return x < 30 ? 40000 : x < 50 ? 1000 : 65535;
  });
  EXPECT_EQ(verdict("Île.png.aux.xml", band("<NoDataValue>-32768</NoDataValue>")), "accepted");
}

TEST_F(Sidecars, MayHaveAStaleScaleAndNeverAdviseARangeThatIsRefused) {
  const auto judge = [&](const std::string& inside, universe::ElevationRange range) {
    return verdict("Île.png.aux.xml", band(inside), range);
  };
  EXPECT_THAT(judge("<Offset>-11000</Offset>", {-11000, 9000}),
              AllOf(HasSubstr("sidecar may be the one that is wrong"), HasSubstr("delete Offset")));
  const std::string from_centre = "<Offset>1737400</Offset><Scale>0.5</Scale>";
  EXPECT_THAT(judge(from_centre, {-9000, 9000}), HasSubstr("range=-9000,23767.5"));
  EXPECT_EQ(judge(from_centre, {-9000, 23767.5}), "accepted");
  for (const char* scale : {"<Scale>-1</Scale>", "<UnitType>km</UnitType>"}) {
    EXPECT_THAT(judge(scale, {0, 1}), AllOf(HasSubstr("rescale"), Not(HasSubstr("range="))));
  }
}

TEST_F(Sidecars, MayPlaceTheWholeGlobeInEquirectangularMetres) {
  const auto judge = [&](const std::string& system, double east, double north) {
    return verdict("Île.png.aux.xml",
                   pam(std::format("<GeoTransform>{},{},0,{},0,{}</GeoTransform><SRS>{}</SRS>",
                                   -east, east / 36, north, -north / 1800, system)));
  };
  const auto wkt = [](const std::string& shape, const std::string& method, int centre = 0) {
    return std::format(R"(PROJCS["a",GEOGCS["b",DATUM["c",SPHEROID["d",{}]],PRIMEM["e",0]],)"
                       R"(PROJECTION["{}"],PARAMETER["central_meridian",{}]])",
                       shape, method, centre);
  };
  // Rows this fine tell the ellipsoid's pole from the sphere's.
  save_png(image, 72, 3600, {}, [](int, int) { return 500; });
  const std::string earth = "6378137,298.257223563";
  EXPECT_EQ(judge(wkt(earth, "Equirectangular"), 20037508, 10018754), "accepted");
  EXPECT_EQ(judge(wkt(earth, "Equirectangular"), 20037508, 10001966), "accepted");
  EXPECT_EQ(judge(wkt(earth, "Equirectangular"), 20037508, 9997000), "accepted");  // 0.9 pixel.
  EXPECT_EQ(judge(wkt("1737400,0", "Plate_Carree"), 5458203, 2729102), "accepted");
  EXPECT_EQ(judge("+proj=eqc +lat_ts=60 +R=1737400", 2729102, 2729102), "accepted");
  EXPECT_THAT(judge(wkt(earth, "Equirectangular"), 5458203, 2729102), HasSubstr("is a region"));
  EXPECT_THAT(judge(wkt(earth, "Equirectangular", 180), 20037508, 10018754), HasSubstr("centred"));
  EXPECT_THAT(judge(wkt(earth, "Sinusoidal"), 20037508, 10001966), HasSubstr("projected"));
  save("Île.prj", "EPSG:4087");
  EXPECT_EQ(verdict("Île.pgw", "556597.45\n0\n0\n-5565.9745\n-19759210\n10015971\n"), "accepted");
}

TEST_F(Sidecars, AreFoundUnderEachUsualNameAndThroughALink) {
  for (const char* name : {"Île.PGW", "ÎLE.Pgw", "Île.pngw", "Île.wld", "Île.png.wld"}) {
    EXPECT_THAT(verdict(name, region), HasSubstr("is a region")) << name;
  }
  EXPECT_THAT(verdict("Île.PNG.AUX.XML", pam("<SRS>EPSG:3857</SRS>")), HasSubstr("projected"));
  save("Île.pgw", region);
  fs::create_symlink(image, folder / "link.png");
  EXPECT_THAT(read_elevation_png(folder / "link.png").error().message, HasSubstr("Île.pgw"));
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
