#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "offstage/context.hpp"
#include "offstage/universe/region.hpp"
#include "offstage/universe/surface.hpp"

// The stars of a galaxy's disc. Positions are in light-years from home, which is where the Sun is
// in ours: +X is towards the centre, and +Y is north of the disc.
namespace offstage::universe {

inline constexpr double cell_light_years = 20;

/// The cube from `cell_light_years` times these, each from -10,000 to 10,000.
struct Cell {
  int x = 0;
  int y = 0;
  int z = 0;

  auto operator<=>(const Cell&) const = default;
};

/// In metres.
struct KnownPlanet {
  std::string name{};
  double radius = 0;
  double semiMajorAxis = 0;

  bool operator==(const KnownPlanet&) const = default;
};

/// All that a worker needs to know of a star, whether it is generated or from a host's catalogue.
struct Star {
  /// Unique in its galaxy. With the seed, it decides the star's worlds.
  std::string id{};
  std::string name{};
  Vec3 position{};
  /// Such as "G2V".
  std::string spectralType{};
  /// In the Sun's.
  double mass = 1;
  double radius = 1;
  double luminosity = 1;
  /// In kelvins.
  double temperature = 5772;
  /// sRGB, with 1 for the largest part.
  std::array<float, 3> color{1, 1, 1};
  int components = 1;
  bool catalogued = false;
  std::vector<KnownPlanet> knownPlanets{};

  static constexpr std::array<std::string_view, 4> optional_fields{"color", "components",
                                                                   "catalogued", "knownPlanets"};

  bool operator==(const Star&) const = default;
};

/// Where a host's own catalogue has every star, and so none is generated.
struct CatalogueCoverage {
  /// From home.
  std::optional<double> completeRadius{};
  /// Stars that look brighter than this from home.
  std::optional<double> completeMagnitude{};
};

struct StarCell {
  Cell cell{};
  /// The most luminous first.
  std::vector<Star> stars{};

  bool operator==(const StarCell&) const = default;
};

struct GenerateCell {
  static constexpr std::string_view name = "universe.generateCell";
  static constexpr int version = 1;

  struct Request {
    Seed seed{};
    std::uint32_t galaxy = 0;
    Cell cell{};
    /// How many stars the catalogue has here. If `coverage` leaves out fewer, the faintest go too.
    std::uint32_t catalogued = 0;
    CatalogueCoverage coverage{};

    static constexpr std::array<std::string_view, 3> optional_fields{"galaxy", "catalogued",
                                                                     "coverage"};
  };
  using Response = StarCell;

  static Result<Response> run(const Request& request, Context& context);
  static Request example();
};

/// `GenerateCell` for each cell of a block of at most 4,096.
struct SurveyRegion {
  static constexpr std::string_view name = "universe.surveyRegion";
  static constexpr int version = 1;

  struct Count {
    Cell cell{};
    std::uint32_t count = 0;
  };
  struct Request {
    Seed seed{};
    std::uint32_t galaxy = 0;
    /// Both are included.
    Cell min{};
    Cell max{};
    std::vector<Count> catalogued{};
    CatalogueCoverage coverage{};

    static constexpr std::array<std::string_view, 3> optional_fields{"galaxy", "catalogued",
                                                                     "coverage"};
  };
  struct Response {
    /// Those that have a star, by `x`, then `y`, then `z`.
    std::vector<StarCell> cells{};
  };

  static Result<Response> run(const Request& request, Context& context);
  static Request example();
};

struct SkyStar {
  std::string id{};
  std::string name{};
  Vec3 position{};
  std::array<float, 3> color{};
  double luminosity = 0;
  /// As seen from the survey's origin.
  double magnitude = 0;
};

/// The stars that can be seen from a place, but for any within 0.01 light-years of it.
struct SurveySky {
  static constexpr std::string_view name = "universe.surveySky";
  static constexpr int version = 2;

  struct Request {
    Seed seed{};
    std::uint32_t galaxy = 0;
    Vec3 origin{};
    CatalogueCoverage coverage{};
    double magnitudeLimit = 8;
    int maxSprites = 20'000;
    /// On the work. The limit is made brighter until the survey keeps to both.
    int maxCandidates = 200'000;
    int maxCells = 2'000;

    static constexpr std::array<std::string_view, 7> optional_fields{
        "galaxy",     "origin",        "coverage", "magnitudeLimit",
        "maxSprites", "maxCandidates", "maxCells"};
  };
  struct Response {
    Vec3 origin{};
    /// The brightest first, and equals by id.
    std::vector<SkyStar> stars{};
    /// Every star that is brighter is there. It is the request's, unless a ceiling was reached.
    double magnitudeLimit = 0;
    /// A bit for each of the nine bands of luminosity that were swept.
    std::uint32_t levelMask = 0;
    int cells = 0;
    int candidates = 0;
  };

  static Result<Response> run(const Request& request, Context& context);
  static Request example();
};

}  // namespace offstage::universe
