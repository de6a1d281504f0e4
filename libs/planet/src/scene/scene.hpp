#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "offstage/planet/render_link.hpp"
#include "offstage/universe/stars.hpp"
#include "offstage/universe/streamer.hpp"
#include "scene/palette.hpp"

namespace offstage::planet::detail {

/// Turns a body, its tiles and a view into the rows and texels of `scene_graph`.
class Scene {
 public:
  explicit Scene(RenderLink& link) : link_(link) {}

  /// Once the graph is shown, before the rest.
  void write_grid();
  void write_stars(const universe::SurveySky::Response& sky);

  /// It has no haze until `set_air`.
  void set_body(const universe::SurfaceParameters& surface, const Palette& palette);
  /// The streamer's, by which vertices morph.
  void set_relief(double metres) { frame_.relief = static_cast<float>(metres); }
  /// After `set_body`, for a terrain whose tiles may have water whatever the body.
  void set_sea(std::optional<double> metres);
  void set_air(BakeAtmosphere::Response tables);
  Job<void> upload(int slot, universe::Heightfield tile);

  struct Moment {
    universe::View view;
    /// In pixels. The lens may claim more, to get finer tiles.
    double picture_height;
    double clearance;
    universe::Vec3 sun;
    /// From 0 for black to 1.
    double brightness;
    /// Whether the tiles are those of a streamer that has some, in view or not.
    bool has_ground;
  };
  void publish(const Moment& moment, std::span<const universe::DrawnTile> tiles);
  /// For while there is no view.
  void publish_darkness();

 private:
  template <class Row>
  void write(std::string_view array, std::span<const Row> rows) {
    if (!rows.empty()) link_.write(array, std::as_bytes(rows));
  }
  void aim(const Moment& moment);

  RenderLink& link_;
  double radius_ = 1;
  float exposure_ = 1;
  FrameRow frame_{};
  std::vector<TileRow> tiles_;
  /// By slot, and how many of them from the first hold all that are not yet published.
  std::vector<ResidentRow> residents_;
  std::size_t changed_residents_ = 0;
  std::uint32_t stamp_ = 0;
};

}  // namespace offstage::planet::detail
