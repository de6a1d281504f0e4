// A file beside an elevation image is accepted, or refused by its name. The first byte is its kind.

#include <array>
#include <fstream>

#include "support/files.hpp"
#include "target.hpp"
#include "world/sidecars.hpp"

namespace fuzz {

std::vector<Bytes> seeds() {
  return {bytes_of("0 90\n0\n0\n-90,0\n-135\n45\n"), bytes_of("1+proj=eqc +lat_ts=0 +a=6e6 +pm=0"),
          bytes_of(R"(1PROJCS["a",GEOGCS["b",DATUM["c",SPHEROID["d",6378137,298.25]],
            PRIMEM["Greenwich",0]],PROJECTION["Equirectangular"],PARAMETER["false_easting",0]])"),
          bytes_of(R"(2<PAMDataset><SRS>EPSG:4326</SRS><GeoTransform>-180,90,0,90,0,-90
            </GeoTransform><PAMRasterBand band="1"><NoDataValue>-9</NoDataValue><Scale>21845</Scale>
            <Offset>0</Offset><UnitType>m</UnitType></PAMRasterBand></PAMDataset>)")};
}

bool check(Input input) {
  if (input.empty()) return false;
  static const test::TemporaryFolder folder;
  static const offstage::cli::ElevationImage image{
      .map = {4, 2, std::vector<std::uint16_t>{1, 2, 2, 1, 2, 3, 3, 2}},
      .sample_of_value = {0, 1, 2, 3}};
  constexpr std::array names{"map.pgw", "map.prj", "map.png.aux.xml"};
  const char* const name = names.at(std::to_integer<std::size_t>(input[0]) % names.size());

  std::ofstream(folder.path / name, std::ios::binary) << text_of(input.subspan(1));
  const auto checked = offstage::cli::check_sidecars(folder.path / "map.png", image, {});
  remove(folder.path / name);
  require(checked || checked.error().message.contains(name), "a refusal names the file");
  return checked.has_value();
}

}  // namespace fuzz
