#include "bake/command.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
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
  if (!flags.out) return {};
  std::error_code missing;
  if (flags.elevation && std::filesystem::equivalent(*flags.elevation, *flags.out, missing)) {
    return failure(std::format("--out would overwrite the elevation file \"{}\"", *flags.out));
  }
  return check_replaceable(*flags.out);
}

std::string as_json(const LoopReport& report, const std::vector<Probe>& probes) {
  std::string list;
  for (const Probe& probe : probes) {
    list += std::format(R"({}{{"lat":{},"lon":{},"metres":{:.2f}}})", list.empty() ? "" : ",",
                        probe.place().lat, probe.place().lon, probe.metres());
  }
  const auto [p50, p99, max] = report.frame_ms;
  return std::format(R"({{"tiles":{},"seconds":{:.3f},"digest":"{}",)"
                     R"("frameThreadMs":{{"p50":{:.4f},"p99":{:.4f},"max":{:.4f}}},"probes":[{}]}})"
                     "\n",
                     report.tiles, report.seconds, report.digest, p50, p99, max, list);
}

std::string as_summary(const LoopReport& report, const std::vector<Probe>& probes,
                       const Flags& flags) {
  const auto [p50, p99, max] = report.frame_ms;
  std::string text = std::format(
      "tiles   {} in {:.2f} s\n"
      "frames  {:.2f} ms of work at the median, {:.2f} at the 99th percentile, {:.2f} at most\n"
      "digest  {}\n",
      report.tiles, report.seconds, p50, p99, max, report.digest);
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
  const Result<LoopReport> report = run_tile_loop(registry, flags.pool, *surface, flags.level,
                                                  [&](const universe::Heightfield& tile) {
                                                    for (Probe& probe : *probes) probe.read(tile);
                                                    if (cube) cube->add(tile);
                                                  });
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
  command.add_option("--probe", flags->probes, "Report the ground's height there; may be repeated")
      ->type_name("LAT,LON")
      ->allow_extra_args(false);
  command.add_flag("--json", flags->json, "Print one JSON object");
  flags->pool.add_to(program, command, {file, out});
}
