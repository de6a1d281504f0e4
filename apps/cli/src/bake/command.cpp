#include "bake/command.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <memory>
#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include "bake/cube_map.hpp"
#include "bake/probe.hpp"
#include "bake/relief_map.hpp"
#include "bake/tile_loop.hpp"
#include "offstage/cli/detail/pool_flags.hpp"
#include "offstage/detail/or_throw.hpp"
#include "world/cache_report.hpp"

namespace offstage::cli::bake {
namespace {

struct Flags {
  /// Only the CPU's tiles have one digest on every machine.
  WorldFlags world{.producer = "cpu"};
  int level = 0;
  std::optional<std::string> bounds;
  std::vector<std::string> probes;
  bool json = false;
  PoolFlags pool = PoolFlags::for_batch();
};

/// What the flags ask for, once they are checked.
struct Order {
  std::optional<universe::Bounds> bounds;
  TileList tiles;
  std::vector<Probe> probes{};

  std::vector<universe::LatLon> places() const {
    std::vector<universe::LatLon> found;
    found.reserve(probes.size());
    for (const Probe& probe : probes) found.push_back(probe.place());
    if (!bounds) return found;
    // The middle first. A server may have tiles of only a part of the area.
    constexpr std::array shares{0.5, 0.3, 0.7, 0.1, 0.9};
    for (const auto [north, east] : std::views::cartesian_product(shares, shares)) {
      found.push_back({std::lerp(bounds->south, bounds->north, north),
                       std::remainder(bounds->west + east * bounds->width(), 360)});
    }
    return found;
  }
};

Result<Order> parse_order(const Flags& flags) {
  Order order{std::nullopt, TileList(flags.level)};
  if (flags.bounds) {
    Result<TileList> tiles =
        parse_bounds(*flags.bounds).and_then([&](const universe::Bounds& bounds) {
          return TileList::within(order.bounds.emplace(bounds), flags.level);
        });
    if (!tiles) return std::unexpected(tiles.error());
    order.tiles = *std::move(tiles);
  } else if (flags.level > CubeMap::max_level) {
    return failure("--level must be from 0 to 10 for a whole planet. Give --bounds to go deeper");
  }
  for (const std::string& text : flags.probes) {
    const Result<universe::LatLon> place = parse_place("--probe", text);
    if (!place) return std::unexpected(place.error());
    const auto [lat, lon] = *place;
    if (order.bounds && !overlap(*order.bounds, {lat, lon, lat, lon})) {
      return failure(std::format("--probe={},{} is outside --bounds", lat, lon));
    }
    order.probes.emplace_back(*place, flags.level);
  }
  return order;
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
  extras += cache_as_json(report.cache);
  std::string list;
  for (const Probe& probe : probes) {
    list += std::format(R"({}{{"lat":{},"lon":{},"metres":{:.2f}}})", list.empty() ? "" : ",",
                        probe.place().lat, probe.place().lon, probe.metres());
  }
  return std::format(
      R"({{"producer":"{}","tiles":{},"seconds":{:.3f},"digest":"{}","frameThreadMs":{},)"
      R"("probes":[{}]{}}})"
      "\n",
      report.producer, report.tiles, report.seconds, report.digest, report.frame_ms.as_json(), list,
      extras);
}

std::string as_summary(const LoopReport& report, const std::vector<Probe>& probes) {
  std::string text = std::format(
      "tiles   {} in {:.2f} s, from the {}\n"
      "frames  {}\n"
      "digest  {}\n{}",
      report.tiles, report.seconds, report.producer, report.frame_ms.as_text(), report.digest,
      cache_as_line(report.cache));
  if (const auto basin = largest_basin(report.drainage)) {
    text += std::format("river   the largest drains {:.0f} square km, and ends at {:.1f}, {:.1f}\n",
                        basin->square_km, basin->mouth.lat, basin->mouth.lon);
  }
  for (const Probe& probe : probes) {
    text += std::format("probe   {}, {}: {:.1f} m\n", probe.place().lat, probe.place().lon,
                        probe.metres());
  }
  return text;
}

Result<Exit> run(const Registry& registry, const Flags& flags) {
  Result<Order> order = parse_order(flags);
  if (!order) return std::unexpected(order.error());
  const Result<World> world =
      flags.world.check_files().and_then([&] { return flags.world.make_world(order->places()); });
  if (!world) return std::unexpected(world.error());
  auto supply = std::make_unique<TileSupply>(registry, flags.pool, flags.world, world->surface,
                                             cache_options_for(flags.pool));
  if (Result<void> opened = supply->lay_over(*world); !opened)
    return std::unexpected(opened.error());
  const auto reaches = [&](const universe::Bounds& reach) {
    return overlap(reach, *order->bounds);
  };
  if (order->bounds && !supply->reaches.empty() && std::ranges::none_of(supply->reaches, reaches)) {
    const auto [lat, lon] = supply->middle;
    log_warnings(LogLevel::warning, std::format("--bounds holds none of the elevation data, which "
                                                "lies round latitude {:.2f}, longitude {:.2f}",
                                                lat, lon));
  }

  std::optional<CubeMap> cube;
  std::optional<AreaMap> area;
  if (flags.world.out && order->bounds) area.emplace(*order->bounds, flags.level);
  if (flags.world.out && !order->bounds) cube.emplace(flags.level);
  const auto read = [&](const universe::Heightfield& tile) {
    for (Probe& probe : order->probes) probe.read(tile);
    if (cube) cube->add(tile);
    if (area) area->add(tile);
  };
  const LoopReport report =
      detail::or_throw(run_tile_loop(*supply, flags.pool, order->tiles, read));
  const std::optional<double> sea =
      supply->layered ? supply->layered->sea : sea_datum(world->surface);
  supply.reset();

  std::string summary = as_summary(report, order->probes);
  if (flags.world.out) {
    if (cube) cube->join_faces();
    const LatLonGrid grid = cube ? grid_of(*cube, flags.level) : grid_of(*area);
    detail::or_throw(flags.world.write_out(
        draw_relief_map(grid, flags.world.kind(), sea, parallel_workers(flags.pool))));
    summary += std::format("map     {} ({} by {})\n", *flags.world.out, grid.width, grid.height);
  }
  print(flags.json ? as_json(report, order->probes) : summary);
  return Exit::success;
}

}  // namespace
}  // namespace offstage::cli::bake

void offstage::cli::add_bake(Program& program, const Registry& registry) {
  const auto flags = std::make_shared<bake::Flags>();
  CLI::App& command = program.add("bake", "Generate every tile of a planet's level, and map it",
                                  [&registry, flags] { return bake::run(registry, *flags); });
  auto files = flags->world.add_to(command, "MAP.png", "Write a shaded-relief map");
  command
      .add_option("--level", flags->level, "Level L has 6 x 4^L tiles; past 10 it needs --bounds")
      ->transform(whole_number(0, universe::max_level))
      ->required();
  add_text(command, "--bounds", flags->bounds, "Make and map only this area, in degrees")
      ->type_name("SOUTH,WEST,NORTH,EAST");
  command.add_option("--probe", flags->probes, "Report the ground's height there; may be repeated")
      ->type_name("LAT,LON")
      ->allow_extra_args(false);
  command.add_flag("--json", flags->json, "Print one JSON object");
  flags->pool.add_to(program, command, registry, std::move(files));
}
