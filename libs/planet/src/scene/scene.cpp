#include "scene/scene.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "offstage/universe/detail/recipe.hpp"
#include "vectors.hpp"

namespace offstage::planet::detail {
namespace {

/// A tile that came late grows out of its parent in this many seconds.
constexpr float fade_seconds = 0.4F;

TileRow row_of(const universe::DrawnTile& tile, Vec3 eye, double radius) {
  const auto [face, level, i, j] = tile.region;
  const double half = 1.0 / (1 << level);
  std::uint32_t around = (i % 2 + 2 * (j % 2)) << 18;
  for (int k = 0; k < 9; ++k) around |= (tile.around[k / 3][k % 3] + 1U) << (2 * k);
  return {.anchor = to_floats(direction(tile.region, 0.5, 0.5) * radius - eye),
          .slots = static_cast<std::uint32_t>(tile.slot | tile.parent_slot << 16),
          .centre = {narrow((2 * i + 1) * half - 1), narrow((2 * j + 1) * half - 1)},
          .step = narrow(half / 32),
          .face = static_cast<std::uint32_t>(face),
          .morph_start = tile.morph_start,
          .morph_end = tile.morph_end,
          .newness = level == 0 ? 0 : std::max(1 - tile.age / fade_seconds, 0.0F),
          .around = around};
}

}  // namespace

void Scene::write_grid() {
  std::vector<std::uint16_t> indices;
  indices.reserve(grid_indices);
  // In narrow strips, so that a row's vertices are still cached when the next row needs them. Every
  // diagonal runs the same way, which the morph relies on.
  constexpr std::uint32_t strip = 11;
  static_assert((grid_side - 1) % strip == 0);
  for (std::uint32_t left = 0; left + 1 < grid_side; left += strip) {
    for (std::uint32_t cell = 0; cell < strip * (grid_side - 1); ++cell) {
      const std::uint32_t first = cell / strip * grid_side + left + cell % strip;
      for (const std::uint32_t step : {0U, 1U, grid_side + 1, 0U, grid_side + 1, grid_side}) {
        indices.push_back(static_cast<std::uint16_t>(first + step));
      }
    }
  }
  write<std::uint16_t>("grid", indices);
}

void Scene::write_stars(const universe::SurveySky::Response& sky) {
  std::vector<StarRow> rows;
  rows.reserve(sky.stars.size());
  for (const universe::SkyStar& star : sky.stars) {
    rows.push_back(
        {to_floats(normalized(star.position - sky.origin)), narrow(star.magnitude), star.color});
  }
  write<StarRow>("stars", rows);
}

void Scene::set_body(const universe::SurfaceParameters& surface, const Palette& palette) {
  const std::optional<double> sea = sea_datum(surface);
  radius_ = surface.grammar.meanRadius;
  exposure_ = palette.exposure;
  frame_ = {.radius = narrow(radius_),
            .sea = narrow(sea.value_or(universe::recipe::no_water)),
            .is_wet = sea || is_wet(surface) ? 1.0F : 0.0F,
            .pale_soil = palette.pale_soil,
            .dark_soil = palette.dark_soil,
            .rock = palette.rock,
            .plain = palette.plain,
            .dustiness = narrow(0.5 * (1 - surface.grammar.air))};
}

void Scene::set_sea(std::optional<double> metres) {
  frame_.sea = narrow(metres.value_or(universe::recipe::no_water));
  frame_.is_wet = 1;
}

void Scene::set_air(BakeAtmosphere::Response tables) {
  using Bake = BakeAtmosphere;
  link_.upload({"transmittance", Bake::transmittance_width, Bake::transmittance_height,
                std::move(tables.transmittanceHalves)});
  link_.upload({"rescattering", Bake::scattering_side, Bake::scattering_side,
                std::move(tables.multipleScatteringHalves)});
  frame_.rayleigh = tables.recipe.rayleigh;
  frame_.rayleigh_height = tables.recipe.rayleighHeight;
  frame_.aerosol = tables.recipe.aerosol;
  frame_.aerosol_height = tables.recipe.aerosolHeight;
  frame_.top_ratio = tables.recipe.topRatio;
}

Job<void> Scene::upload(int slot, universe::Heightfield tile) {
  const auto place = static_cast<std::uint32_t>(slot);
  const auto [face, level, i, j] = tile.region;
  if (place >= residents_.size()) residents_.resize(place + 1);
  residents_[place] = {
      {static_cast<std::uint32_t>(face << 24 | i), static_cast<std::uint32_t>(level << 24 | j)},
      ++stamp_,
      tile.maxElevation};
  changed_residents_ = std::max<std::size_t>(changed_residents_, place + 1);
  const auto to = [&](const char* texture, int across, render::Texels texels) -> render::Upload {
    const auto side = static_cast<std::uint32_t>(across);
    return {texture,
            side,
            side,
            std::move(texels),
            place % slots_across * side,
            place / slots_across % slots_across * side,
            place / (slots_across * slots_across)};
  };
  std::array uploads{to("covers", tile.resolution, std::move(tile.cover)),
                     to("waters", tile.resolution, std::move(tile.water)),
                     to("heights", tile.resolution + 2 * tile.border, std::move(tile.elevations))};
  return link_.upload_all(uploads);
}

void Scene::aim(const Moment& moment) {
  const universe::View& view = moment.view;
  const Vec3 right = normalized(cross(view.forward, view.up));
  const double half_height = std::tan(view.lens.fov * std::numbers::pi / 360);
  frame_.right = to_floats(right);
  frame_.half_width = narrow(half_height * view.aspect);
  frame_.up = to_floats(cross(right, view.forward));
  frame_.half_height = narrow(half_height);
  frame_.forward = to_floats(view.forward);
  frame_.near = narrow(std::max(0.01 * moment.clearance, 0.1));
  frame_.zenith = to_floats(normalized(view.eye));
  frame_.altitude = narrow(length(view.eye) - radius_);
  if (frame_.sun != to_floats(moment.sun)) frame_.sun_stamp = ++stamp_;
  frame_.sun = to_floats(moment.sun);
  frame_.pixel = narrow(2 * half_height / moment.picture_height);
  frame_.exposure = narrow(exposure_ * moment.brightness);
  frame_.is_plain = moment.has_ground ? 0 : 1;

  Vec3 cells = view.eye / finest_grain;
  for (double shift = 0; std::array<float, 4>& phase : frame_.phases) {
    // The shift keeps the octaves' lattices from lining up.
    shift += std::numbers::phi;
    const auto wrapped = [&](double x) {
      return narrow(x + shift - grain_period * std::floor(x / grain_period));
    };
    phase = {wrapped(cells.x), wrapped(cells.y), wrapped(cells.z)};
    cells = cells / 2;
  }
}

void Scene::publish(const Moment& moment, std::span<const universe::DrawnTile> tiles) {
  aim(moment);
  tiles_.clear();
  for (const universe::DrawnTile& tile : tiles) {
    tiles_.push_back(row_of(tile, moment.view.eye, radius_));
  }
  const auto count = static_cast<std::uint32_t>(tiles_.size());
  // A tile morphs into its parent's shadows, so those are needed too.
  std::array<DrawRow, 1 + ground_parts> draws{
      {{.indices = grid_indices, .instances = count, .workgroups = {count, 2, 1}}}};
  for (std::uint32_t part = 0; part < ground_parts; ++part) {
    const std::uint32_t first = count * part / ground_parts;
    draws[1 + part] = {.indices = grid_indices,
                       .instances = count * (part + 1) / ground_parts - first,
                       .base_vertex = first << vertex_bits};
  }
  draws[1].workgroups = draws[0].workgroups;
  write<FrameRow>("frame", {&frame_, 1});
  write<DrawRow>("draw", draws);
  write<TileRow>("tiles", tiles_);
  write<ResidentRow>("residents", {residents_.data(), std::exchange(changed_residents_, 0)});
  link_.publish();
}

void Scene::publish_darkness() {
  const universe::View anywhere{{2 * radius_, 0, 0}, {1, 0, 0}, {0, 1, 0}};
  publish({anywhere, anywhere.lens.height, radius_, {1, 0, 0}, 0, true}, {});
}

}  // namespace offstage::planet::detail
