#include "scene.hpp"

#include <algorithm>
#include <cmath>

#include "parts.hpp"

namespace bench {
namespace {

using namespace offstage::render;

std::string suffix_of(std::uint32_t mesh, Geometry geometry) {
  return geometry == Geometry::own_arrays ? " " + std::to_string(mesh) : "";
}

template <class T>
Rows create(Renderer& renderer, std::string name, std::span<const T> items) {
  const auto count = static_cast<std::uint32_t>(items.size());
  Rows rows = or_throw(renderer.create_rows({std::move(name), count, sizeof(T)}).get());
  std::ranges::copy(items, rows.write<T>().begin());
  return rows;
}

}  // namespace

Corners corners_of(std::uint32_t mesh) {
  const float r = 0.6F + 0.1F * static_cast<float>(mesh % 5);
  return {{{r, 0, 0, 1}, {-r, 0, 0, 1}, {0, 1, 0, 1}, {0, -1, 0, 1}, {0, 0, r, 1}, {0, 0, -r, 1}}};
}

std::vector<Matrix> transforms_of(std::uint32_t meshes) {
  const auto side = static_cast<std::uint32_t>(std::ceil(std::sqrt(meshes)));
  const float size = 1 / static_cast<float>(side);
  const auto centre = [&](std::uint32_t cell) {
    return static_cast<float>(2 * cell + 1) * size - 1;
  };
  std::vector<Matrix> transforms;
  transforms.reserve(meshes);
  for (std::uint32_t mesh = 0; mesh < meshes; ++mesh) {
    const float c = size * std::cos(static_cast<float>(mesh));
    const float s = size * std::sin(static_cast<float>(mesh));
    transforms.push_back({{{c, 0, s, 0},
                           {0, size, 0, 0},
                           {-s, 0, c, 0},
                           {centre(mesh % side), centre(mesh / side), 0.5, 1}}});
  }
  return transforms;
}

std::string material_code(std::uint32_t material) {
  return "const hue = " + std::to_string(material) + R"(.0;
@group(0) @binding(0) var<storage> transforms: array<mat4x4f>;
struct Out { @builtin(position) at: vec4f, @location(0) normal: vec3f }

@vertex fn vertex(@location(0) corner: vec4f, @builtin(instance_index) mesh: u32) -> Out {
  return Out(transforms[mesh] * corner, (transforms[mesh] * vec4f(corner.xyz, 0)).xyz);
}

@fragment fn fragment(in: Out) -> @location(0) vec4f {
  let light = max(dot(normalize(in.normal), normalize(vec3f(1, 2, -2))), 0);
  return vec4f((0.5 + 0.5 * cos(hue + vec3f(0, 2, 4))) * (0.2 + light) + pow(light, 32), 1);
})";
}

Graph scene_graph(std::uint32_t meshes, Geometry geometry) {
  Graph graph{
      "scene",
      {{{"transforms", "transforms", {"storage"}}}, {{"depth", "depth24plus", {}, {"render"}}}}};
  for (std::uint32_t material = 0; material < materials; ++material) {
    graph.pipelines.render.push_back({.id = "material " + std::to_string(material),
                                      .code = material_code(material),
                                      .vertex = {.buffers = {{16, "vertex", {{"float32x4"}}}}},
                                      .fragment = {.targets = {{}}},
                                      .depth_stencil = DepthStencil()});
  }
  const bool is_own = geometry == Geometry::own_arrays;
  for (std::uint32_t mesh = 0; mesh < meshes; ++mesh) {
    const std::string corners = "corners" + suffix_of(mesh, geometry);
    const std::string faces = "faces" + suffix_of(mesh, geometry);
    if (is_own || mesh == 0) {
      graph.resources.buffers.push_back({corners, corners, {"vertex"}, "loadout"});
      graph.resources.buffers.push_back({faces, faces, {"index"}, "loadout"});
    }
    const char* const load = mesh == 0 ? "clear" : "load";
    Pass pass{.id = "mesh " + std::to_string(mesh),
              .pipeline = "material " + std::to_string(material_of(mesh)),
              .bindings = {{0, 0, "transforms"}},
              .color = {{.load = load}},
              .depth = DepthAttachment{.resource = "depth", .load = load},
              .vertex_buffers = {{0, corners}},
              .index_buffer = IndexBuffer{faces},
              .draw = {.indices = indices.size(),
                       .base_vertex = is_own ? 0 : static_cast<std::int32_t>(6 * mesh),
                       .first_instance = mesh}};
    if (mesh != 0) pass.after = {graph.passes.back().id};
    graph.passes.push_back(std::move(pass));
  }
  return graph;
}

Rows create_arrays(Renderer& renderer, std::uint32_t meshes, Geometry geometry) {
  std::vector<Corners> corners;
  corners.reserve(meshes);
  for (std::uint32_t mesh = 0; mesh < meshes; ++mesh) corners.push_back(corners_of(mesh));
  const std::uint32_t in_each = geometry == Geometry::own_arrays ? 1 : meshes;
  for (std::uint32_t mesh = 0; mesh < meshes; mesh += in_each) {
    const std::string suffix = suffix_of(mesh, geometry);
    create<Corners>(renderer, "corners" + suffix, std::span(corners).subspan(mesh, in_each));
    create(renderer, "faces" + suffix, std::span(&indices, 1));
  }
  const Rows transforms = create<Matrix>(renderer, "transforms", transforms_of(meshes));
  renderer.publish();
  return transforms;
}

}  // namespace bench
