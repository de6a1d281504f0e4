#include "world/placement.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <format>
#include <numbers>
#include <string>

#include "offstage/detail/text.hpp"

namespace offstage::cli {
namespace {

/// In pixels. A grid whose first samples lie on the pole and the date line is half a pixel out, and
/// a pixel's size is often rounded.
constexpr double edge_tolerance = 0.75;
/// `gdalwarp` also rounds the extent to whole pixels.
constexpr double projected_edge_tolerance = 1;

using Words = std::initializer_list<std::string_view>;

auto misplaced(const std::string& cause) {
  return failure(cause +
                 ". Only an equirectangular map of the whole globe can be used, from longitude "
                 "-180 and with north on top");
}

Result<void> check_degrees(const GeoTransform& transform, const universe::ElevationMap& map,
                           double tolerance) {
  const auto [left, column_x, row_x, top, column_y, row_y] = transform;
  const double right = left + column_x * map.width;
  const double bottom = top + row_y * map.height;
  const auto is_near = [&](double edge, double wanted, double pixel) {
    return std::abs(edge - wanted) <= tolerance * std::abs(pixel);
  };
  if (!is_near(row_x * map.height, 0, column_x) || !is_near(column_y * map.width, 0, row_y)) {
    return misplaced("says that it is rotated");
  }
  if (column_x < 0 || row_y > 0) return misplaced("says that it is flipped");
  const bool spans_globe = is_near(top, 90, row_y) && is_near(bottom, -90, row_y) &&
                           is_near(right - left, 360, 2 * column_x);
  if (spans_globe && is_near(left, -180, column_x) && is_near(right, 180, column_x)) return {};
  if (spans_globe) return misplaced(std::format("says that it starts at longitude {:.7g}", left));
  const bool is_in_degrees = std::max({-left / 2, right / 4, top, -bottom}) < 100;
  return misplaced(std::format("says that it {}, from x {:.7g} to {:.7g} and y {:.7g} to {:.7g}",
                               is_in_degrees ? "is a region" : "is projected", left, right, bottom,
                               top));
}

/// The number after the first of `keys` that the text has.
std::optional<double> number_after(const std::string& text, Words keys) {
  for (const std::string_view key : keys) {
    if (const std::size_t at = text.find(key); at != std::string::npos) {
      return std::strtod(&text[at + key.size()], nullptr);
    }
  }
  return std::nullopt;
}

/// What follows the name in a WKT node, from its comma: `,0]...` for `PRIMEM["Greenwich",0]...`.
std::string after_name(const std::string& text, Words nodes) {
  for (const std::string_view node : nodes) {
    const std::size_t quote = text.find("\",", text.find(node));
    if (quote != std::string::npos) return text.substr(quote + 1);
  }
  return {};
}

bool is_from_greenwich(const std::string& text) {
  // PROJ takes a number, or a city's name.
  const bool has_other_meridian = text.contains("+pm=") && !text.contains("+pm=greenwich") &&
                                  (!text.contains("+pm=0") || number_after(text, {"+pm="}) != 0);
  return !has_other_meridian && number_after(after_name(text, {"primem["}), {","}).value_or(0) == 0;
}

Result<std::optional<MetresPerDegree>> read_equirectangular(const std::string& text) {
  for (const char* origin :
       {"central_meridian\",", "latitude_of_origin\",", "latitude of natural origin\",",
        "false_easting\",", "false_northing\",", "false easting\",", "false northing\",",
        "longitude of natural origin\",", "+lon_0=", "+lat_0=", "+x_0=", "+y_0="}) {
    if (number_after(text, {origin}).value_or(0) != 0) {
      return misplaced("says that its projection is not centred on longitude 0 and the equator");
    }
  }
  std::optional<double> radius = number_after(text, {"+r=", "+a="});
  double inverse_flattening = radius ? number_after(text, {"+rf="}).value_or(0) : 298.257223563;
  if (const std::string shape = after_name(text, {"spheroid[", "ellipsoid["}); !shape.empty()) {
    radius = number_after(shape, {","});
    inverse_flattening = number_after(shape.substr(1), {","}).value_or(0);
  }
  const double flattening = inverse_flattening == 0 ? 0 : 1 / inverse_flattening;
  const double parallel =
      number_after(text, {"standard_parallel_1\",", "standard parallel\",", "+lat_ts="})
          .value_or(0);
  constexpr double degree = std::numbers::pi / 180;
  const double arc = radius.value_or(6378137) * degree;  // WGS 84's, unless it gives another.
  return MetresPerDegree{arc * std::cos(parallel * degree),
                         {arc, arc * (1 - flattening / 2 + flattening * flattening / 16)}};
}

}  // namespace

Result<std::optional<MetresPerDegree>> read_coordinate_system(std::string_view description) {
  const std::string text = detail::lower_case(detail::trimmed(description));
  const auto has_any = [&](Words words) {
    return std::ranges::any_of(words, [&](std::string_view word) { return text.contains(word); });
  };
  if (text.empty()) return std::nullopt;
  if (!is_from_greenwich(text)) {
    return misplaced("says that its longitudes are not measured from Greenwich");
  }
  if (text == "epsg:4087" ||
      has_any({"projection[\"equirectangular", "projection[\"equidistant_cylindrical",
               "projection[\"plate_carree", "method[\"equidistant cylindrical", "+proj=eqc"})) {
    return read_equirectangular(text);
  }
  if (has_any({"projcs", "projcrs", "derivingconversion", "ob_tran"}) ||
      !has_any({"geogcs", "geogcrs", "geodcrs", "geographic", "longlat", "latlong", "crs84",
                ":4326", ":4979"})) {
    return misplaced("says that it is projected, as " + detail::quoted(description));
  }
  return std::nullopt;
}

Result<void> check_placement(const GeoTransform& transform,
                             const std::optional<MetresPerDegree>& scale,
                             const universe::ElevationMap& map) {
  if (!scale) return check_degrees(transform, map, edge_tolerance);
  const auto check_with = [&](double north) {
    GeoTransform degrees = transform;
    for (std::size_t k = 0; k < degrees.size(); ++k) degrees[k] /= k < 3 ? scale->east : north;
    return check_degrees(degrees, map, projected_edge_tolerance);
  };
  return check_with(scale->north[1]) ? Result<void>() : check_with(scale->north[0]);
}

}  // namespace offstage::cli
