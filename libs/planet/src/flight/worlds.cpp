#include <tuple>
#include <utility>

#include "offstage/planet/atmosphere.hpp"
#include "offstage/planet/flight.hpp"
#include "offstage/universe/survey.hpp"
#include "offstage/universe/tasks.hpp"
#include "offstage/universe/worlds.hpp"

namespace offstage::planet {

Registry tasks() {
  Registry all = registry<BakeAtmosphere>();
  std::ignore = all.add(universe::tasks());
  return all;
}

Job<std::vector<Destination>> nearby_worlds(Pool& pool, universe::Seed seed) {
  using namespace universe;
  GenerateCell::Request home{.seed = seed};
  Result<StarCell> cell = co_await survey<GenerateCell>(pool, home);
  if (!cell) co_return std::unexpected(std::move(cell.error()));
  FindWorlds::Request search{
      .seed = seed, .stars = std::move(cell->stars), .query = {.landable = true}};
  Result<FindWorlds::Response> found = co_await survey<FindWorlds>(pool, std::move(search));
  if (!found) co_return std::unexpected(std::move(found.error()));
  std::vector<Destination> worlds;
  for (FindWorlds::Match& match : found->matches) {
    worlds.push_back({std::move(match.world.name), *std::move(match.world.surface)});
  }
  co_return worlds;
}

}  // namespace offstage::planet
