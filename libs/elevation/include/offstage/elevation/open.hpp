#pragma once

/// @file
/// Experimental: this may change in the next release.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "offstage/pool.hpp"
#include "offstage/universe/layers.hpp"

// Layers of terrain from elevation files and tile pyramids. This half needs no GDAL: it asks the
// workers of a pool, which serve `elevation::tasks()`.
//
//     Pool readers{processes({"offstage-elevation"}), elevation::reader_options(&inbox, false)};
//     elevation::open(readers, "N42E001.hgt.zip").then(...);
namespace offstage::elevation {

/// The metres that a picture's darkest and lightest values stand for.
struct Range {
  double black = 0;
  double white = 0;
};

/// How a pyramid's colours hold heights.
enum class Encoding : std::uint8_t { automatic, terrarium, terrain_rgb };

inline constexpr int deepest_zoom = 20;

struct Options {
  /// Only for a picture that has no units of its own. Any other source ignores it.
  std::optional<Range> range{};
  Encoding encoding = Encoding::automatic;
  /// Of the body, in metres.
  double radius = 6371e3;
  /// Where to look for a server's tiles if it has none at zooms 0 to 2. Up to 32 are tried.
  std::vector<universe::LatLon> near{};
  /// A pyramid's last zoom, up to `deepest_zoom`. By default it is a folder's last, the last that a
  /// server has at `near` if it is found that way, and otherwise 15, or 14 for tiles of 512 pixels.
  std::optional<int> max_zoom{};
};

/// A layer, and how it was read.
struct OpenedLayer : universe::Layer {
  bool used_range = false;
};

/// The `Error::detail` of a source that opens only with that one of the `Options`.
inline constexpr std::string_view needs_range = "needsRange";
inline constexpr std::string_view needs_near = "needsNear";

/// Opens a file, a folder of tiles, or a path or URL with `{z}`, `{x}` and `{y}` in it. It never
/// blocks. Call it, and the layer's `sample`, on the pool's thread. The pool must outlive the layer
/// and its jobs. A source that cannot be used, or that crashes its reader twice, fails as
/// `task_failed`, and a server that does not answer as `unavailable`.
Job<OpenedLayer> open(Pool& readers, std::string source, Options options = {});

/// True if it is a URL whose scheme is `http` or `https`.
bool is_url(std::string_view source);

/// For messages. Of a URL it keeps only the host, since any other part may hold a key.
std::string name_of(std::string_view source);

/// What suits a pool of readers. A worker fetches one image at a time, so URLs want more of them.
PoolOptions reader_options(const Inbox* inbox, bool has_urls);

}  // namespace offstage::elevation
