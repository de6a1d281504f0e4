#pragma once

// Many small lit meshes in a grid, each a draw of its own.

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "offstage/render.hpp"

namespace bench {

inline constexpr offstage::render::Size canvas{1280, 720};
inline constexpr std::uint32_t materials = 16;

using Vec4 = std::array<float, 4>;
using Matrix = std::array<Vec4, 4>;

/// A mesh is an octahedron.
using Corners = std::array<Vec4, 6>;
inline constexpr std::array<std::uint32_t, 24> indices{0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4,
                                                       2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5};

Corners corners_of(std::uint32_t mesh);
std::vector<Matrix> transforms_of(std::uint32_t meshes);
std::string material_code(std::uint32_t material);
/// Meshes come in runs of a material.
inline std::uint32_t material_of(std::uint32_t mesh) { return mesh / 25 % materials; }

enum class Geometry : std::uint8_t { shared_arrays, own_arrays };

/// A pass for each mesh, chained by `after`, as a scene layer writes it.
offstage::render::Graph scene_graph(std::uint32_t meshes, Geometry geometry);
/// Creates and publishes the arrays of that graph, and gives the transforms.
offstage::render::Rows create_arrays(offstage::render::Renderer& renderer, std::uint32_t meshes,
                                     Geometry geometry);

}  // namespace bench
