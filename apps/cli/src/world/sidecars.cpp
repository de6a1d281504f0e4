#include "world/sidecars.hpp"

#include <algorithm>
#include <array>
#include <boost/property_tree/ptree.hpp>
#include <boost/property_tree/xml_parser.hpp>
#include <cmath>
#include <cstdlib>
#include <format>
#include <fstream>
#include <map>
#include <set>
#include <sstream>
#include <string>

#include "offstage/detail/text.hpp"
#include "world/placement.hpp"

namespace offstage::cli {
namespace {

namespace fs = std::filesystem;
namespace xml = boost::property_tree;

/// Real ones take a few kilobytes, or with a histogram some hundreds.
constexpr std::size_t max_sidecar_bytes = std::size_t{16} << 20U;
constexpr int max_xml_depth = 100;
/// In metres. No ground is this far from its body's mean radius.
constexpr double max_height = 150'000;

/// What one sidecar says of where the image is. Its transforms may be in another's units.
struct Placements {
  std::vector<GeoTransform> transforms;
  std::optional<MetresPerDegree> scale;
};

Result<std::array<double, 6>> six_numbers(const std::string& text) {
  std::istringstream in(text);
  std::array<double, 6> numbers{};
  for (double& number : numbers) in >> number;
  if (!in) return failure("does not place it with six numbers");
  return numbers;
}

Result<void> read_world_file(std::string text, Placements& found) {
  std::ranges::replace(text, ',', '.');  // As it is written where the decimal mark is a comma.
  return six_numbers(text).transform([&](const std::array<double, 6>& lines) {
    // The last two are the centre of the first pixel.
    const auto [column_x, column_y, row_x, row_y, x, y] = lines;
    found.transforms.push_back(
        {x - (column_x + row_x) / 2, column_x, row_x, y - (column_y + row_y) / 2, column_y, row_y});
  });
}

Result<void> read_system(std::string_view description, Placements& found) {
  return read_coordinate_system(description).transform([&](const auto& scale) {
    if (scale) found.scale = scale;
  });
}

/// Whether the pixels of the lowest or highest sample are unlike the ground's own extreme, which is
/// rare, is close to some other height, and has no wall that is higher than all the others.
bool looks_like_voids(const universe::ElevationMap& map, std::uint16_t extreme) {
  const std::size_t size = map.samples.size();
  const auto count = static_cast<std::size_t>(std::ranges::count(map.samples, extreme));
  if (count == 0) return false;
  const auto distance = [&](std::size_t at) { return std::abs(map.samples[at] - extreme); };
  int nearest = 65535;
  int span = 0;
  int wall = 0;
  int other_wall = 0;
  for (std::size_t at = 0; at < size; ++at) {
    if (distance(at) > 0) nearest = std::min(nearest, distance(at));
    span = std::max(span, distance(at));
    for (const std::size_t next : {at + 1, at + map.width}) {
      if (next >= size) continue;
      int& highest = distance(at) == 0 || distance(next) == 0 ? wall : other_wall;
      highest = std::max(highest, std::abs(distance(at) - distance(next)));
    }
  }
  return count > 1 + size / 1000 || nearest > span / 20 || wall > std::max(other_wall, span / 2);
}

Result<void> check_no_data(const std::string& text, const ElevationImage& image) {
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (end == text.c_str()) return {};
  // GDAL writes a void as the nearest value that the file can hold, and keeps the old NoDataValue.
  const auto& [map, sample_of_value] = image;
  const auto most = static_cast<double>(sample_of_value.size() - 1);
  const double written = value > 0 ? std::min(std::round(value), most) : 0;
  const std::uint16_t sample = sample_of_value[static_cast<std::size_t>(written)];
  if (value >= 0 && value <= most) {
    if (!std::ranges::contains(map.samples, sample)) return {};
    return failure(std::format(
        "says that its pixels of value {} are no data. Every pixel must have a height", written));
  }
  if (!looks_like_voids(map, sample)) return {};
  return failure(std::format(
      "says that {0} is no data, which GDAL writes to this PNG as {1}, and the pixels of value {1} "
      "look like voids. Fill the voids before converting, or if those pixels are ground, delete "
      "NoDataValue from the sidecar",
      value, written));
}

Result<void> check_scale(const xml::ptree& band, const ElevationImage& image,
                         universe::ElevationRange range) {
  const std::string unit = detail::lower_case(band.get<std::string>("UnitType", ""));
  const bool is_in_feet = unit == "ft" || unit.contains("foot") || unit.contains("feet");
  const double metres = is_in_feet ? 0.3048 : unit == "km" ? 1000 : 1;
  const double step = band.get("Scale", 1.0) * metres;
  const double offset = band.get("Offset", 0.0) * metres;
  // Such an offset is a distance from the body's centre, so which height is 0 is the user's choice.
  const double black = offset > max_height ? range.black : offset;
  if (step == 1 && (offset == 0 || offset > max_height)) return {};  // They may be of any unit.
  const double white = black + step * static_cast<double>(image.sample_of_value.size() - 1);
  const double tolerance = std::max(std::abs(step) / 2, 0.5);
  if (std::abs(black - range.black) <= tolerance && std::abs(white - range.white) <= tolerance) {
    return {};
  }
  const bool is_usable = black < white && std::max(-black, white) <= max_height;
  return failure(std::format(
      "gives a step of {:.9g} m from {:.9g} m, which disagrees with --elevation-range. The sidecar "
      "may be the one that is wrong, since gdal_translate -scale keeps its source's Offset and "
      "Scale. If your range is right, delete Offset, Scale and UnitType from the sidecar. If the "
      "sidecar is right, {}",
      step, offset,
      is_usable ? std::format("use --elevation-range={:.9g},{:.9g}", black, white)
                : "rescale the image so that it spans only the ground's heights, lowest in black"));
}

/// GDAL's "persistent auxiliary metadata". ArcGIS nests elements of its own in it.
Result<void> check_elements(const xml::ptree& parent, const ElevationImage& image,
                            universe::ElevationRange range, Placements& found) {
  for (const auto& [name, element] : parent) {
    Result<void> checked;
    if (name == "GeoTransform") {
      std::string text = element.data();
      std::ranges::replace(text, ',', ' ');
      checked = six_numbers(text).transform(
          [&](const GeoTransform& transform) { found.transforms.push_back(transform); });
    } else if (name == "SRS" || name == "WKT") {
      checked = read_system(element.data(), found);
    } else if (name == "GCP" || name == "SourceGCPs") {
      checked = failure("says that it is placed by control points, which are not read");
    } else if (name == "NoDataValue") {
      checked = check_no_data(element.data(), image);
    } else if (name == "PAMRasterBand") {
      checked = check_scale(element, image, range);
    }
    if (checked) checked = check_elements(element, image, range, found);
    if (!checked) return checked;
  }
  return {};
}

/// Boost's XML parser recurses for each level, with no limit of its own.
bool is_nested_too_deeply(std::string_view text) {
  const auto skip_past = [&](std::string_view end) {
    const std::size_t at = text.find(end, 1);
    text.remove_prefix(at == std::string_view::npos ? text.size() : at + end.size());
  };
  for (int depth = 0; depth <= max_xml_depth;) {
    text.remove_prefix(std::min(text.find('<'), text.size()));
    if (text.empty()) return false;
    if (text.starts_with("<!--")) {
      skip_past("-->");
    } else if (text.starts_with("<![CDATA[")) {
      skip_past("]]>");
    } else if (text.starts_with("<?")) {
      skip_past("?>");
    } else {
      depth = text.starts_with("</") ? std::max(depth - 1, 0) : depth + 1;
      while (!text.empty() && text[0] != '>' && !text.starts_with("/>")) {
        text[0] == '"' || text[0] == '\'' ? skip_past(text.substr(0, 1)) : text.remove_prefix(1);
      }
      if (text.starts_with("/>")) --depth;
    }
  }
  return true;
}

Result<void> check_sidecar(const fs::path& path, const ElevationImage& image,
                           universe::ElevationRange range, Placements& found) {
  const std::string extension = detail::lower_case(path.extension().string());
  if (extension == ".msk") {
    return failure(
        "is a mask, which marks pixels as no data. Fill those pixels, or if it marks none, delete "
        "it");
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) return failure("cannot be read");
  if (fs::file_size(path) > max_sidecar_bytes) return failure("is over 16 MiB");
  std::ostringstream whole;
  whole << file.rdbuf();
  const std::string text(detail::trimmed(detail::without_mark(whole.view())));
  if (text.empty()) return {};
  if (text.contains('\0')) return failure("is not UTF-8 text");

  if (extension == ".prj") return read_system(text, found);
  if (extension != ".xml") return read_world_file(text, found);
  if (is_nested_too_deeply(text)) return failure("is nested more than 100 levels deep");
  xml::ptree document;
  try {
    std::istringstream in(text);
    xml::read_xml(in, document, xml::xml_parser::trim_whitespace);
  } catch (const xml::xml_parser_error& error) {
    return failure(std::format("is not XML ({}, on line {})", error.message(), error.line()));
  }
  return check_elements(document, image, range, found);
}

/// Programs differ on the case of these names, and on whether the image's extension stays.
void find_sidecars(const fs::path& image, std::set<fs::path>& found) {
  const std::string name = detail::lower_case(image.filename().string());
  const std::string stem = detail::lower_case(image.stem().string());
  std::set<std::string> wanted{name + ".msk"};
  for (const char* suffix : {".pgw", ".pngw", ".wld", ".prj", ".aux.xml"}) {
    wanted.insert({name + suffix, stem + suffix});
  }
  std::error_code unreadable;
  const fs::path folder = image.has_parent_path() ? image.parent_path() : ".";
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
    if (wanted.contains(detail::lower_case(entry.path().filename().string())) &&
        entry.is_regular_file(unreadable)) {
      found.insert(entry.path());
    }
  }
}

}  // namespace

Result<void> check_sidecars(const fs::path& path, const ElevationImage& image,
                            universe::ElevationRange range) {
  std::set<fs::path> sidecars;
  find_sidecars(path, sidecars);
  std::error_code is_pipe;
  if (fs::is_symlink(path)) find_sidecars(fs::canonical(path, is_pipe), sidecars);
  const auto refusal = [](const fs::path& sidecar, const Error& error) {
    return failure(std::format("\"{}\" {}", sidecar.filename().string(), error.message));
  };
  std::map<fs::path, Placements> placements;
  std::optional<MetresPerDegree> scale;
  for (const fs::path& sidecar : sidecars) {
    Placements& found = placements[sidecar];
    const Result<void> agrees = check_sidecar(sidecar, image, range, found);
    if (!agrees) return refusal(sidecar, agrees.error());
    if (found.scale) scale = found.scale;
  }
  for (const auto& [sidecar, found] : placements) {
    for (const GeoTransform& transform : found.transforms) {
      const Result<void> agrees = check_placement(transform, scale, image.map);
      if (!agrees) return refusal(sidecar, agrees.error());
    }
  }
  return {};
}

}  // namespace offstage::cli
