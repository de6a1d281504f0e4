#include "offstage/universe/worlds.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "offstage/universe/detail/limits.hpp"
#include "stars/disc.hpp"

namespace offstage::universe {
namespace {

constexpr auto kind_names =
    std::to_array<std::string_view>({"rocky", "ocean", "moon", "ice", "giant"});

constexpr double astronomical_unit = 1.495978707e11;
/// The Sun's mass times the constant of gravity.
constexpr double sun_pull = 1.32712440018e20;
/// In kelvins: a dark ball at the Earth's place, and the warmth below which water stays as ice.
constexpr double earth_warmth = 278;
constexpr double snow_line = 165;
/// A known planet wider than this is a giant.
constexpr double widest_ground = 12e6;

constexpr std::size_t most_known_planets = 16;
constexpr std::size_t most_stars = 10'000;

Result<void> validate(const Star& star) {
  Result<void> valid = check({
      {"mass", star.mass, 1e-3, 1e3},
      {"luminosity", star.luminosity, 1e-8, 1e8},
      {"the length of position", length(star.position), 0, 1e9},
      {"the number of knownPlanets", static_cast<double>(star.knownPlanets.size()), 0,
       most_known_planets},
  });
  for (const KnownPlanet& planet : star.knownPlanets) {
    if (!valid) break;
    valid = check({{"a known planet's radius", planet.radius, 1e4, 1e9},
                   {"a known planet's semiMajorAxis", planet.semiMajorAxis, 1e6, 1e16}});
  }
  if (!valid) return failure("star \"" + star.id + "\": " + valid.error().message);
  return {};
}

double period_of(double axis, double pull) {
  return 2 * std::numbers::pi * std::sqrt(axis * axis * axis / pull);
}

/// The known planets, and invented ones in the gaps, which have no radius yet.
std::vector<KnownPlanet> draw_orbits(const Star& star, const Seed& system) {
  Draws draws(derive(system, "orbits"));
  std::vector<KnownPlanet> orbits = star.knownPlanets;
  double axis = draws.between(0.25, 0.6) * std::sqrt(star.luminosity) * astronomical_unit;
  for (std::uint32_t left = draws.bits() % 9; left > 0; --left) {
    const auto is_close = [&](const KnownPlanet& known) {
      return axis < 1.4 * known.semiMajorAxis && known.semiMajorAxis < 1.4 * axis;
    };
    if (std::ranges::none_of(star.knownPlanets, is_close))
      orbits.push_back({.semiMajorAxis = axis});
    axis *= draws.between(1.5, 2.1);
  }
  std::ranges::stable_sort(orbits, {}, &KnownPlanet::semiMajorAxis);
  return orbits;
}

WorldKind draw_kind(Draws& draws, double kelvins, double known_radius) {
  const double luck = draws.between(0, 1);
  if (known_radius > widest_ground) return WorldKind::giant;
  if (kelvins < snow_line)
    return known_radius == 0 && luck < 0.7 ? WorldKind::giant : WorldKind::ice;
  if (kelvins > 255 && kelvins < 305 && luck < 0.6) return WorldKind::ocean;
  return luck < 0.8 ? WorldKind::rocky : WorldKind::moon;
}

/// A radius of 0 keeps the size that is usual for its kind.
void give_ground(World& world, const Seed& seed, double radius) {
  SurfaceParameters& surface = world.surface.emplace(
      make_surface(derive(seed, "surface"), static_cast<BodyKind>(world.kind)));
  Grammar& grammar = surface.grammar;
  if (radius > 0) {
    const double scale = radius / grammar.meanRadius;
    grammar.meanRadius = radius;
    grammar.gravity *= scale;
    surface.maxElevation = std::min(surface.maxElevation * std::sqrt(scale), relief_limit(grammar));
  }
  // Air holds warmth in.
  grammar.temperature = std::min(world.temperature + 10 * grammar.air, 5000.0);
  world.radius = grammar.meanRadius;
  world.temperature = grammar.temperature;
  world.hasAir = grammar.air > 0;
  world.hasSea = surface.seaLevel.has_value();
  world.habitable = world.hasSea && world.temperature >= 273 && world.temperature <= 305;
  world.landable = world.temperature < 500;
}

void add_moons(const World& planet, const Seed& seed, double kelvins, double pull,
               std::vector<World>& worlds) {
  constexpr auto numerals = std::to_array<std::string_view>({" I", " II", " III", " IV"});
  double axis = 4 * planet.radius;
  for (int k = 0; k < planet.moons; ++k) {
    const Seed own = derive(seed, "moon", k);
    Draws draws(own);
    axis *= draws.between(1.6, 3);
    const bool is_icy = kelvins < snow_line && draws.between(0, 1) < 0.7;
    World moon{.address = planet.address + '/' + std::to_string(k + 1),
               .name = std::string(planet.name).append(numerals[k]),
               .kind = is_icy ? WorldKind::ice : WorldKind::moon,
               .provenance = "generated",
               .semiMajorAxis = axis,
               .period = period_of(axis, pull),
               .temperature = kelvins};
    give_ground(moon, own, std::min(0.3 * planet.radius, 2.6e6) * draws.between(0.4, 1));
    worlds.push_back(std::move(moon));
  }
}

void add_planet(const Star& star, const KnownPlanet& orbit, int number, const Seed& seed,
                std::vector<World>& worlds) {
  Draws draws(seed);
  const bool is_known = orbit.radius > 0;
  const double kelvins = earth_warmth * std::sqrt(std::sqrt(star.luminosity) * astronomical_unit /
                                                  orbit.semiMajorAxis);
  World planet{.address = star.id + '/' + std::to_string(number),
               .name = is_known ? orbit.name : star.name + ' ' + static_cast<char>('a' + number),
               .kind = draw_kind(draws, kelvins, orbit.radius),
               .provenance = is_known ? "catalogued" : "generated",
               .semiMajorAxis = orbit.semiMajorAxis,
               .period = period_of(orbit.semiMajorAxis, star.mass * sun_pull),
               .temperature = kelvins};
  double gravity = 0;
  if (planet.kind == WorldKind::giant) {
    planet.radius = is_known ? orbit.radius : draws.between(24e6, 72e6);
    planet.hasAir = true;
    planet.hasRings = draws.between(0, 1) < 0.4;
    planet.moons = 1 + static_cast<int>(draws.bits() % 4);
    gravity = draws.between(9, 25);
  } else {
    give_ground(planet, seed, orbit.radius);
    planet.moons = planet.hasAir ? static_cast<int>(draws.between(0, 2.3)) : 0;
    gravity = planet.surface->grammar.gravity;
  }
  worlds.push_back(planet);
  add_moons(planet, seed, kelvins, gravity * planet.radius * planet.radius, worlds);
}

std::vector<World> worlds_of(const Seed& galaxy, const Star& star) {
  const Seed system = derive(derive(galaxy, "system"), star.id);
  std::vector<World> worlds;
  int number = 0;
  for (const KnownPlanet& orbit : draw_orbits(star, system)) {
    ++number;
    add_planet(star, orbit, number, derive(system, "body", number), worlds);
  }
  return worlds;
}

bool meets(const World& world, const WorldQuery& query) {
  const auto is = [](const auto& wanted, auto value) { return wanted.value_or(value) == value; };
  const auto within = [](const auto& least, const auto& most, auto value) {
    return value >= least.value_or(value) && value <= most.value_or(value);
  };
  return is(query.kind, world.kind) && is(query.hasAir, world.hasAir) &&
         is(query.hasSea, world.hasSea) && is(query.hasRings, world.hasRings) &&
         is(query.habitable, world.habitable) && is(query.landable, world.landable) &&
         within(query.minMoons, query.maxMoons, world.moons) &&
         within(query.minRadius, query.maxRadius, world.radius);
}

Star example_star() { return {.id = "sol", .name = "Sol", .spectralType = "G2V"}; }

}  // namespace

Result<SurveySystem::Response> SurveySystem::run(const Request& request, Context& /*context*/) {
  const Star& star = request.star;
  return validate(star).transform([&] {
    return Response{star.id, star.name, star,
                    worlds_of(galaxy_seed(request.seed, request.galaxy), star)};
  });
}

Result<FindWorlds::Response> FindWorlds::run(const Request& request, Context& context) {
  const Result<void> fits =
      check({{"the number of stars", static_cast<double>(request.stars.size()), 0, most_stars},
             {"the length of origin", length(request.origin), 0, 1e9}});
  if (!fits) return std::unexpected(fits.error());
  const Seed galaxy = galaxy_seed(request.seed, request.galaxy);
  const std::optional<std::string>& classes = request.query.starClasses;
  Response found;
  for (std::uint32_t k = 0; k < request.stars.size() && !context.canceled(); ++k) {
    const Star& star = request.stars[k];
    if (Result<void> valid = validate(star); !valid) return std::unexpected(valid.error());
    if (classes && star.spectralType.find_first_of(*classes) != 0) continue;
    ++found.generated;
    const double distance = length(star.position - request.origin);
    for (World& world : worlds_of(galaxy, star)) {
      if (meets(world, request.query)) found.matches.emplace_back(k, distance, std::move(world));
    }
  }
  std::ranges::stable_sort(found.matches, {}, &Match::distance);
  return found;
}

SurveySystem::Request SurveySystem::example() {
  return {.seed = seed_from_text("example"), .star = example_star()};
}

FindWorlds::Request FindWorlds::example() {
  return {
      .seed = seed_from_text("example"), .stars = {example_star()}, .query = {.landable = true}};
}

}  // namespace offstage::universe

namespace offstage {

std::string Wire<universe::WorldKind>::to_wire(universe::WorldKind kind) {
  return std::string(universe::kind_names.at(std::to_underlying(kind)));
}

Result<universe::WorldKind> Wire<universe::WorldKind>::from_wire(const std::string& name) {
  const auto found = std::ranges::find(universe::kind_names, name) - universe::kind_names.begin();
  if (found < std::ssize(universe::kind_names)) return static_cast<universe::WorldKind>(found);
  return failure(ErrorCode::bad_payload, "a kind must be rocky, ocean, moon, ice or giant");
}

}  // namespace offstage
