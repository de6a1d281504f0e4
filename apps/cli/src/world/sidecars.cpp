#include "world/sidecars.hpp"

#include <algorithm>
#include <array>
#include <boost/property_tree/ptree.hpp>
#include <boost/property_tree/xml_parser.hpp>
#include <cmath>
#include <cstdlib>
#include <format>
#include <fstream>
#include <set>
#include <sstream>
#include <string>

#include "offstage/detail/text.hpp"

namespace offstage::cli {
namespace {

namespace fs = std::filesystem;
namespace xml = boost::property_tree;

/// Real ones take a few kilobytes, or with a histogram some hundreds.
constexpr std::size_t max_sidecar_bytes = std::size_t{16} << 20U;
/// In pixels. A grid whose first samples lie on the pole and the date line is half a pixel out, and
/// a pixel's size is often rounded.
constexpr double edge_tolerance = 0.75;

/// In GDAL's order: x is [0] + column * [1] + row * [2], and y is [3] + column * [4] + row * [5],
/// from the image's top left corner.
using GeoTransform = std::array<double, 6>;

Result<std::array<double, 6>> six_numbers(const std::string& text) {
  std::istringstream in(text);
  std::array<double, 6> numbers{};
  for (double& number : numbers) in >> number;
  if (!in) return failure("does not place it with six numbers");
  return numbers;
}

Result<void> check_placement(const GeoTransform& transform, const universe::ElevationMap& map) {
  const auto [left, column_x, row_x, top, column_y, row_y] = transform;
  const double right = left + column_x * map.width;
  const double bottom = top + row_y * map.height;
  const auto is_near = [](double edge, double wanted, double pixel) {
    return std::abs(edge - wanted) <= edge_tolerance * std::abs(pixel);
  };
  if (!is_near(row_x * map.height, 0, column_x) || !is_near(column_y * map.width, 0, row_y)) {
    return failure("says that it is rotated");
  }
  if (column_x < 0 || row_y > 0) return failure("says that it is flipped");
  const bool spans_globe = is_near(top, 90, row_y) && is_near(bottom, -90, row_y) &&
                           is_near(right - left, 360, 2 * column_x);
  if (spans_globe && is_near(left, -180, column_x) && is_near(right, 180, column_x)) return {};
  if (spans_globe) return failure(std::format("says that it starts at longitude {:.7g}", left));
  const bool is_in_degrees = std::max({-left / 2, right / 4, top, -bottom}) < 100;
  return failure(std::format("says that it {}, from x {:.7g} to {:.7g} and y {:.7g} to {:.7g}",
                             is_in_degrees ? "is a region" : "is projected", left, right, bottom,
                             top));
}

Result<void> check_world_file(std::string text, const universe::ElevationMap& map) {
  std::ranges::replace(text, ',', '.');  // As it is written where the decimal mark is a comma.
  return six_numbers(text).and_then([&](const std::array<double, 6>& lines) {
    // The last two are the centre of the first pixel.
    const auto [column_x, column_y, row_x, row_y, x, y] = lines;
    return check_placement(
        {x - (column_x + row_x) / 2, column_x, row_x, y - (column_y + row_y) / 2, column_y, row_y},
        map);
  });
}

/// Takes WKT, a PROJ string, an authority's code, or the lines of an old ESRI `.prj`.
Result<void> check_coordinate_system(std::string_view description) {
  const std::string text = detail::lower_case(detail::trimmed(description));
  const auto has_any = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](std::string_view word) { return text.contains(word); });
  };
  if (text.empty()) return {};
  if (has_any({"projcs", "projcrs", "derivingconversion"}) ||
      !has_any({"geogcs", "geogcrs", "geodcrs", "geographic", "longlat", "latlong", "crs84",
                ":4326", ":4979"})) {
    return failure("says that it is projected, as " + detail::quoted(description));
  }
  const std::size_t meridian = text.find(',', text.find("primem["));
  if (meridian != std::string::npos && std::strtod(&text[meridian + 1], nullptr) != 0) {
    return failure("says that its longitudes are not measured from Greenwich");
  }
  return {};
}

Result<void> check_no_data(const std::string& text, const ElevationImage& image) {
  double value = 0;
  const bool is_number = static_cast<bool>(std::istringstream(text) >> value);
  const auto& [map, sample_of_value] = image;
  if (!is_number || value < 0 || value >= static_cast<double>(sample_of_value.size()) ||
      value != std::floor(value)) {
    return {};
  }
  if (!std::ranges::contains(map.samples, sample_of_value[static_cast<std::size_t>(value)])) {
    return {};
  }
  return failure(std::format("says that its pixels of value {} are no data", value));
}

Result<void> check_scale(const xml::ptree& band, const ElevationImage& image,
                         universe::ElevationRange range) {
  const std::string unit = detail::lower_case(band.get<std::string>("UnitType", ""));
  const bool is_in_feet = unit == "ft" || unit.contains("foot") || unit.contains("feet");
  const double metres = is_in_feet ? 0.3048 : unit == "km" ? 1000 : 1;
  const double step = band.get("Scale", 1.0) * metres;
  const double black = band.get("Offset", 0.0) * metres;
  if (step == 1 && black == 0) return {};  // The values may be of any unit.
  const double white = black + step * static_cast<double>(image.sample_of_value.size() - 1);
  const double tolerance = std::max(std::abs(step) / 2, 0.5);
  if (std::abs(black - range.black) <= tolerance && std::abs(white - range.white) <= tolerance) {
    return {};
  }
  return failure(
      std::format("says that it is scaled, as by --elevation-range={:.9g},{:.9g}", black, white));
}

/// GDAL's "persistent auxiliary metadata". ArcGIS nests elements of its own in it.
Result<void> check_elements(const xml::ptree& parent, const ElevationImage& image,
                            universe::ElevationRange range) {
  for (const auto& [name, element] : parent) {
    Result<void> checked;
    if (name == "GeoTransform") {
      std::string text = element.data();
      std::ranges::replace(text, ',', ' ');
      checked = six_numbers(text).and_then(
          [&](const GeoTransform& transform) { return check_placement(transform, image.map); });
    } else if (name == "SRS" || name == "WKT") {
      checked = check_coordinate_system(element.data());
    } else if (name == "GCP" || name == "SourceGCPs") {
      checked = failure("says that it is placed by control points");
    } else if (name == "NoDataValue") {
      checked = check_no_data(element.data(), image);
    } else if (name == "PAMRasterBand") {
      checked = check_scale(element, image, range);
    }
    if (checked) checked = check_elements(element, image, range);
    if (!checked) return checked;
  }
  return {};
}

Result<void> check_sidecar(const fs::path& path, const ElevationImage& image,
                           universe::ElevationRange range) {
  std::ifstream file(path, std::ios::binary);
  if (!file) return failure("cannot be read");
  if (fs::file_size(path) > max_sidecar_bytes) return failure("is over 16 MiB");
  std::ostringstream whole;
  whole << file.rdbuf();
  const std::string text(detail::trimmed(detail::without_mark(whole.view())));
  if (text.empty()) return {};
  if (text.contains('\0')) return failure("is not UTF-8 text");

  const std::string extension = detail::lower_case(path.extension().string());
  if (extension == ".prj") return check_coordinate_system(text);
  if (extension != ".xml") return check_world_file(text, image.map);
  xml::ptree document;
  try {
    std::istringstream in(text);
    xml::read_xml(in, document, xml::xml_parser::trim_whitespace);
  } catch (const xml::xml_parser_error& error) {
    return failure(std::format("is not XML ({}, on line {})", error.message(), error.line()));
  }
  return check_elements(document, image, range);
}

/// Programs differ on the case of these names, and on whether the image's extension stays.
void find_sidecars(const fs::path& image, std::set<fs::path>& found) {
  const std::string name = detail::lower_case(image.filename().string());
  const std::string stem = detail::lower_case(image.stem().string());
  std::set<std::string> wanted;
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
  for (const fs::path& sidecar : sidecars) {
    if (const Result<void> agrees = check_sidecar(sidecar, image, range); !agrees) {
      return failure(std::format(
          "\"{}\" {}. Only a map of the whole globe can be used, in degrees from longitude -180, "
          "with north on top and a height in every pixel",
          sidecar.filename().string(), agrees.error().message));
    }
  }
  return {};
}

}  // namespace offstage::cli
