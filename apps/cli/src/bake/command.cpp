#include "bake/command.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <memory>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "bake/cube_map.hpp"
#include "bake/png.hpp"
#include "bake/probe.hpp"
#include "bake/relief_map.hpp"
#include "bake/tile_loop.hpp"
#include "output_file.hpp"
#include "pool_flags.hpp"
#include "wire/fault.hpp"

namespace offstage::cli::bake {
namespace {

using universe::BodyKind;
using universe::SurfaceParameters;

/// In the order of `BodyKind`.
constexpr auto body_names = std::to_array<std::string_view>({"rocky", "ocean", "moon", "ice"});

struct Flags {
  std::string seed = "offstage";
  std::string body = "ocean";
  std::optional<std::string> elevation;
  std::string elevation_range;
  int level = 0;
  std::optional<std::string> out;
  std::optional<std::string> cache;
  std::vector<std::string> probes;
  bool json = false;
  PoolFlags pool;
};

Result<BodyKind> parse_body(const std::string& name) {
  const auto* found = std::ranges::find(body_names, name);
  if (found == body_names.end()) return failure(detail::unknown_name("body", name, body_names));
  return static_cast<BodyKind>(found - body_names.begin());
}

/// A stream reads neither infinities nor NaN.
Result<std::array<double, 2>> parse_pair(std::string_view flag, const std::string& text) {
  std::istringstream in(text);
  std::array<double, 2> pair{};
  char comma = 0;
  char extra = 0;
  if (in >> pair[0] >> comma >> pair[1] && comma == ',' && !(in >> extra)) return pair;
  return failure(std::format("{} takes two finite numbers with a comma between them, not {}", flag,
                             detail::quoted(text)));
}

Result<std::vector<Probe>> parse_probes(const Flags& flags) {
  std::vector<Probe> probes;
  for (const std::string& text : flags.probes) {
    const auto pair = parse_pair("--probe", text);
    if (!pair) return std::unexpected(pair.error());
    const auto [lat, lon] = *pair;
    if (std::abs(lat) > 90) {
      return failure(std::format("--probe: the latitude must be from -90 to 90, not {}", lat));
    }
    if (std::abs(lon) > 180) {
      return failure(std::format("--probe: the longitude must be from -180 to 180, not {}", lon));
    }
    probes.emplace_back(universe::LatLon{lat, lon}, flags.level);
  }
  return probes;
}

Result<universe::ElevationRange> parse_range(const std::string& text, double radius) {
  const auto pair = parse_pair("--elevation-range", text);
  if (!pair) return std::unexpected(pair.error());
  const auto [black, white] = *pair;
  if (black >= white) {
    return failure(
        std::format("--elevation-range: black ({}) must be below white ({})", black, white));
  }
  if (std::max(-black, white) > radius / 2) {
    return failure(
        std::format("--elevation-range must lie within {} m of 0, which is half the body's radius",
                    radius / 2));
  }
  return universe::ElevationRange{black, white};
}

/// Reads the elevation file, if there is one.
Result<SurfaceParameters> make_surface(const Flags& flags, BodyKind kind) {
  const universe::Seed seed = universe::seed_from_text(flags.seed);
  SurfaceParameters body = universe::make_surface(seed, kind);
  if (!flags.elevation) return body;

  const auto range = parse_range(flags.elevation_range, body.grammar.meanRadius);
  if (!range) return std::unexpected(range.error());
  Result<universe::ElevationMap> map = read_elevation_png(*flags.elevation);
  if (!map) return std::unexpected(map.error());
  auto surface = universe::make_earthlike_surface(seed, Shared(*std::move(map)), *range);
  if (surface && kind != BodyKind::ocean) {
    surface->grammar = body.grammar;
    surface->seaLevel = body.seaLevel;
    surface->maxElevation = std::min(surface->maxElevation, body.grammar.meanRadius / 2);
  }
  return surface;
}

Result<void> check_output(const Flags& flags) {
  const auto are_same = [](const auto& first, const auto& second) {
    return first && second && is_same_file(*first, *second);
  };
  if (are_same(flags.out, flags.elevation)) {
    return failure(std::format("--out would overwrite the elevation file \"{}\"", *flags.out));
  }
  if (are_same(flags.out, flags.cache)) {
    return failure(std::format("--out would overwrite the cache \"{}\"", *flags.out));
  }
  for (const auto* path : {&flags.out, &flags.cache}) {
    if (!*path) continue;
    if (Result<void> usable = check_replaceable(**path); !usable) return usable;
  }
  return {};
}

struct Basin {
  universe::LatLon mouth;
  double square_km = 0;
};

/// Of the river that drains the most land.
std::optional<Basin> largest_basin(const Shared<universe::Drainage>& drainage) {
  if (!drainage) return std::nullopt;
  const auto& nodes = drainage->nodes;
  const auto drained = [&](const universe::DrainageNode& node) {
    return &nodes[node.receiver] == &node ? 0 : node.area;
  };
  const universe::DrainageNode& last = *std::ranges::max_element(nodes, {}, drained);
  if (drained(last) == 0) return std::nullopt;
  const auto [x, y, z] = nodes[last.receiver].toward;
  return Basin{universe::lat_lon({x, y, z}), last.area / 1e6};
}

std::string as_json(const LoopReport& report, const std::vector<Probe>& probes) {
  std::string extras;
  if (const auto basin = largest_basin(report.drainage)) {
    extras += std::format(R"(,"largestBasin":{{"lat":{:.2f},"lon":{:.2f},"squareKm":{:.0f}}})",
                          basin->mouth.lat, basin->mouth.lon, basin->square_km);
  }
  if (const auto& cache = report.cache) {
    extras += std::format(
        R"(,"cache":{{"hits":{},"misses":{},"invalid":{},"writes":{},"errors":{},"bytes":{}}})",
        cache->hits, cache->misses, cache->invalid, cache->writes, cache->errors,
        cache->size.bytes);
  }
  std::string list;
  for (const Probe& probe : probes) {
    list += std::format(R"({}{{"lat":{},"lon":{},"metres":{:.2f}}})", list.empty() ? "" : ",",
                        probe.place().lat, probe.place().lon, probe.metres());
  }
  const auto [p50, p99, max] = report.frame_ms;
  return std::format(
      R"({{"tiles":{},"seconds":{:.3f},"digest":"{}",)"
      R"("frameThreadMs":{{"p50":{:.4f},"p99":{:.4f},"max":{:.4f}}},"probes":[{}]{}}})"
      "\n",
      report.tiles, report.seconds, report.digest, p50, p99, max, list, extras);
}

std::string as_summary(const LoopReport& report, const std::vector<Probe>& probes,
                       const Flags& flags) {
  const auto [p50, p99, max] = report.frame_ms;
  std::string text = std::format(
      "tiles   {} in {:.2f} s\n"
      "frames  {:.2f} ms of work at the median, {:.2f} at the 99th percentile, {:.2f} at most\n"
      "digest  {}\n",
      report.tiles, report.seconds, p50, p99, max, report.digest);
  if (const auto& cache = report.cache) {
    text += std::format("cache   {} tiles found, {} made, {} written\n", cache->hits, cache->misses,
                        cache->writes);
  }
  if (const auto basin = largest_basin(report.drainage)) {
    text += std::format("river   the largest drains {:.0f} square km, and ends at {:.1f}, {:.1f}\n",
                        basin->square_km, basin->mouth.lat, basin->mouth.lon);
  }
  for (const Probe& probe : probes) {
    text += std::format("probe   {}, {}: {:.1f} m\n", probe.place().lat, probe.place().lon,
                        probe.metres());
  }
  if (flags.out) {
    const int width = map_width(flags.level);
    text += std::format("map     {} ({} by {})\n", *flags.out, width, width / 2);
  }
  return text;
}

Result<Exit> run(const Registry& registry, const Flags& flags) {
  const Result<BodyKind> kind = parse_body(flags.body);
  if (!kind) return std::unexpected(kind.error());
  Result<std::vector<Probe>> probes = parse_probes(flags);
  if (!probes) return std::unexpected(probes.error());
  if (const Result<void> output = check_output(flags); !output) {
    return std::unexpected(output.error());
  }
  const Result<SurfaceParameters> surface = make_surface(flags, *kind);
  if (!surface) return std::unexpected(surface.error());

  std::optional<CubeMap> cube;
  if (flags.out) cube.emplace(flags.level);
  const auto read = [&](const universe::Heightfield& tile) {
    for (Probe& probe : *probes) probe.read(tile);
    if (cube) cube->add(tile);
  };
  const Result<LoopReport> report =
      run_tile_loop(registry, flags.pool, *surface, flags.level, read, flags.cache);
  if (!report) throw std::runtime_error(report.error().message);

  if (cube) {
    cube->join_faces();
    const std::string png = draw_relief_map(*cube, *kind, universe::sea_datum(*surface),
                                            map_width(flags.level), parallel_workers(flags.pool));
    const Result<void> written = replace_file(*flags.out, png);
    if (!written) throw std::runtime_error(written.error().message);
  }
  print(flags.json ? as_json(*report, *probes) : as_summary(*report, *probes, flags));
  return Exit::success;
}

}  // namespace
}  // namespace offstage::cli::bake

void offstage::cli::add_bake(Program& program, const Registry& registry) {
  const auto flags = std::make_shared<bake::Flags>();
  CLI::App& command = program.add("bake", "Generate every tile of a planet's level, and map it",
                                  [&registry, flags] { return bake::run(registry, *flags); });
  // CLI11 leaves an optional empty when it is given "", which would hide the mistake.
  const auto add_path = [&](const char* name, std::optional<std::string>& path, const char* help) {
    return command.add_option_function<std::string>(
        name, [&path](const std::string& text) { path = text; }, help);
  };
  command.add_option("--seed", flags->seed, "Any text")->capture_default_str();
  command.add_option("--body", flags->body, "The kind of world")
      ->type_name("rocky|ocean|moon|ice")
      ->capture_default_str();
  CLI::Option* file =
      add_path("--elevation", flags->elevation, "Take the ground from a grey equirectangular PNG")
          ->type_name("FILE");
  CLI::Option* range =
      command.add_option("--elevation-range", flags->elevation_range, "The metres of its extremes")
          ->type_name("BLACK,WHITE");
  file->needs(range);
  range->needs(file);
  command.add_option("--level", flags->level, "Level L has 6 x 4^L tiles")
      ->transform(whole_number(0, bake::CubeMap::max_level))
      ->required();
  CLI::Option* out =
      add_path("--out", flags->out, "Write a shaded-relief map")->type_name("MAP.png");
  CLI::Option* cache =
      add_path("--cache", flags->cache, "Keep tiles in this file, and take them from it")
          ->type_name("FILE");
  command.add_option("--probe", flags->probes, "Report the ground's height there; may be repeated")
      ->type_name("LAT,LON")
      ->allow_extra_args(false);
  command.add_flag("--json", flags->json, "Print one JSON object");
  flags->pool.add_to(program, command, {file, out, cache});
}
