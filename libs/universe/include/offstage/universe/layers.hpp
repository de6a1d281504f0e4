#pragma once

/// @file
/// Experimental: this may change in the next release.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "offstage/universe/terrain.hpp"

// Terrain from measured heights, where finer data lies over coarser.
namespace offstage::universe {

/// What a layer knows of a tile's vertices. Each array is laid out as `Heightfield::elevations`,
/// border included. All are empty if every weight would be 0.
///
/// The values of a vertex depend only on where it is and on the tile's level, so that tiles of one
/// level agree where they meet.
struct LayerSamples {
  /// Above sea level. They are finite: voids are filled, and the data is carried on past its edge.
  Buffer<float> metres{};
  /// 1 on the data and in its voids. Outside the data's edge it falls smoothly to 0.
  Buffer<float> weight{};
  /// How many metres the ground rises over one of the data's pixels. It bounds generated detail.
  Buffer<float> rise{};
  /// 1 where ground at or below 0 m is dry land, and 0 where it is sea.
  Buffer<std::uint8_t> inland{};
  /// About how many metres away the nearest measured pixel is, in voids and outside the edge. There
  /// the layer gives way to the measured ground of one below. It may be empty, which means all 0.
  Buffer<float> distance{};
};

/// One source of measured heights, such as a file. `offstage::elevation` opens these.
struct Layer {
  /// It changes whenever the heights do, so that it can name tiles in a cache.
  std::string revision{};
  /// The width of the data's finest pixels, on the ground.
  double pixel_metres = 0;
  /// The range of its heights, as far as it is known without reading all of them.
  double lowest = 0;
  double highest = 0;
  /// Its greatest slope, as rise over run. The steeper it is, the sooner a finer layer meets it.
  double steepest = 0;
  /// Every weight outside this is 0.
  Bounds reach{};
  /// Its highest ground, if that is known.
  std::optional<LatLon> summit{};
  /// As a `TileMaker` is. The request's `seabed` means nothing here.
  std::function<Job<LayerSamples>(const HeightfieldRequest&, const JobOptions&)> sample{};
};

struct LayeredOptions {
  /// Gives the body's radius, its climate, and the seed of the detail. With no `seaLevel` there is
  /// no sea. Its own ground is not used.
  SurfaceParameters body = earth_surface({});
  /// Adds relief that is finer than a pixel, and less than the ground rises over one.
  bool detail = true;
  /// What lies under all the layers. With none, that is level ground at 0 m.
  std::optional<Terrain> base{};
};

/// Blends layers into tiles with cover and water, the finest on top, whatever their order here. The
/// pool must serve `universe::tasks()`, share the layers' inbox, and outlive the terrain.
Terrain layered_terrain(Pool& pool, std::vector<Layer> layers, LayeredOptions options = {});

/// A name for that terrain's tiles in a `TileCache`. If there is a base, add a name for that.
std::string revision_of(const std::vector<Layer>& layers, const LayeredOptions& options);

}  // namespace offstage::universe
