#pragma once

// Small graphs, and pictures as text.

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

#include "offstage/render/graph.hpp"

namespace test {

using namespace offstage::render;

using Color = std::array<float, 4>;

inline constexpr Color red{1, 0, 0, 1};
inline constexpr Color green{0, 1, 0, 1};
inline constexpr Color blue{0, 0, 1, 1};

/// A pipeline that covers its target. `body` is that of a fragment function, which has the pixel as
/// `at`, and the number of its instance as `instance`. It begins on line 2 of the code.
inline RenderPipeline covering(std::string id, const std::string& declarations,
                               const std::string& body, std::string format = "canvas") {
  return {.id = std::move(id),
          .code =
              "@fragment fn fragment(in: Corner) -> @location(0) vec4f {"
              " let at = vec2u(in.position.xy); let instance = in.instance;\n" +
              body + "}\n" + declarations + R"(
struct Corner { @builtin(position) position: vec4f, @location(0) @interpolate(flat) instance: u32 }
@vertex fn vertex(@builtin(vertex_index) i: u32, @builtin(instance_index) instance: u32) -> Corner {
  return Corner(vec4f(f32(i / 2) * 4 - 1, f32(i % 2) * 4 - 1, 0, 1), instance);
})",
          .fragment = {.targets = {{std::move(format)}}}};
}

/// Column `x` of the canvas has the colour in row `x` of the array "colors", and is blue if there
/// is no such row.
inline Graph columns(std::string sync = "frame") {
  return {
      "columns",
      {.buffers = {{"palette", "colors", {"storage"}, std::move(sync)}}},
      {{covering("paint", "@group(0) @binding(0) var<storage> colors: array<vec4f>;",
                 "return select(vec4f(0, 0, 1, 1), colors[at.x], at.x < arrayLength(&colors));")}},
      {{.id = "draw", .pipeline = "paint", .bindings = {{0, 0, "palette"}}, .color = {{}}}}};
}

/// The canvas shows the texture "image", texel for pixel. `load` reads it.
inline Graph viewer(TextureSpec image, const std::string& type = "texture_2d<f32>",
                    const std::string& load = "textureLoad(image, at, 0)") {
  image.id = "image";
  return {"viewer",
          {.textures = {std::move(image)}},
          {{covering("view", "@group(0) @binding(0) var image: " + type + ";",
                     "return " + load + ";")}},
          {{.id = "show", .pipeline = "view", .bindings = {{0, 0, "image"}}, .color = {{}}}}};
}

/// A letter for each pixel, as in "rgb.": a dot is black, and "?" is anything but a pure colour.
inline std::string letters(std::span<const std::uint8_t> rgba) {
  std::string text;
  for (std::size_t at = 0; at < rgba.size(); at += 4) {
    unsigned index = 0;
    for (unsigned channel = 0; channel < 3; ++channel) {
      const std::uint8_t level = rgba[at + channel];
      index |= level == 255 ? 1U << channel : level == 0 ? 0 : 8;
    }
    text += index < 8 && rgba[at + 3] == 255 ? ".rgybmcw"[index] : '?';
  }
  return text;
}

}  // namespace test
