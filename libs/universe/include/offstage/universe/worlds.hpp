#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "offstage/universe/stars.hpp"

// The planets and moons of a star.
namespace offstage::universe {

/// A `BodyKind`, or a giant with no ground. On the wire it is its name.
enum class WorldKind : std::uint8_t { rocky, ocean, moon, ice, giant };

struct World {
  /// The star's id, then "/" and the planet's number, then for a moon "/" and its own.
  std::string address{};
  std::string name{};
  WorldKind kind = WorldKind::rocky;
  /// "generated", or "catalogued" for one of the star's `knownPlanets`.
  std::string provenance{};
  /// In metres and seconds. A moon's orbit is round its planet.
  double radius = 0;
  double semiMajorAxis = 0;
  double period = 0;
  /// In kelvins.
  double temperature = 0;
  bool hasAir = false;
  bool hasSea = false;
  bool hasRings = false;
  /// It has a sea, and is from 273 to 305 K.
  bool habitable = false;
  /// It has ground, and is under 500 K.
  bool landable = false;
  int moons = 0;
  /// For a `Streamer`. A giant has none.
  std::optional<SurfaceParameters> surface{};

  bool operator==(const World&) const = default;
};

struct SurveySystem {
  static constexpr std::string_view name = "universe.surveySystem";
  static constexpr int version = 1;

  struct Request {
    Seed seed{};
    std::uint32_t galaxy = 0;
    Star star{};

    static constexpr std::array<std::string_view, 1> optional_fields{"galaxy"};
  };
  struct Response {
    std::string id{};
    std::string name{};
    Star star{};
    /// Planets from the innermost, each followed by its moons.
    std::vector<World> bodies{};
  };

  static Result<Response> run(const Request& request, Context& context);
  static Request example();
};

/// A world must meet every clause that is given.
struct WorldQuery {
  /// The first letters of spectral types, such as "FGK".
  std::optional<std::string> starClasses{};
  std::optional<WorldKind> kind{};
  std::optional<bool> hasAir{};
  std::optional<bool> hasSea{};
  std::optional<bool> hasRings{};
  std::optional<bool> habitable{};
  std::optional<bool> landable{};
  std::optional<int> minMoons{};
  std::optional<int> maxMoons{};
  std::optional<double> minRadius{};
  std::optional<double> maxRadius{};
};

/// Searches the systems of at most 10,000 stars.
struct FindWorlds {
  static constexpr std::string_view name = "universe.findWorlds";
  static constexpr int version = 1;

  struct Request {
    Seed seed{};
    std::uint32_t galaxy = 0;
    std::vector<Star> stars{};
    WorldQuery query{};
    Vec3 origin{};

    static constexpr std::array<std::string_view, 3> optional_fields{"galaxy", "query", "origin"};
  };
  struct Match {
    /// Its star's place in the request's `stars`, and distance from `origin` in light-years.
    std::uint32_t star = 0;
    double distance = 0;
    World world{};
  };
  struct Response {
    /// The nearest first.
    std::vector<Match> matches{};
    /// How many systems it built. A star of another class is passed over first.
    int generated = 0;
  };

  static Result<Response> run(const Request& request, Context& context);
  static Request example();
};

}  // namespace offstage::universe

template <>
struct offstage::Wire<offstage::universe::WorldKind> {
  static std::string to_wire(universe::WorldKind kind);
  static Result<universe::WorldKind> from_wire(const std::string& name);
};
