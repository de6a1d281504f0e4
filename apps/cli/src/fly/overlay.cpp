#include "fly/overlay.hpp"

#include <SDL3/SDL_render.h>

#include <algorithm>
#include <array>
#include <memory>
#include <stdexcept>

namespace offstage::cli::fly {
namespace {

constexpr int glyph_side = SDL_DEBUG_TEXT_FONT_CHARACTER_SIZE;
/// Latin-1.
constexpr int glyph_count = 256;
constexpr int columns = 96;
constexpr int most_lines = 6;
constexpr int largest_scale = 3;

struct TextRow {
  std::array<std::uint32_t, 4> scale;
  std::array<std::array<std::uint8_t, columns>, most_lines> lines;
};

constexpr const char* overlay_code = R"(
struct Text { scale: vec4u, letters: array<u32> }
@group(0) @binding(0) var<storage> text: Text;
@group(0) @binding(1) var font: texture_2d<f32>;

@vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return vec4f(f32(index / 2) * 4 - 1, f32(index % 2) * 4 - 1, 0, 1);
}

@fragment fn fragment(@builtin(position) at: vec4f) -> @location(0) vec4f {
  // Outside the margin, these wrap round to large numbers.
  let pixel = vec2u(at.xy) / max(text.scale.x, 1) - 8;
  let cell = pixel / vec2u(8, 12);
  let index = cell.y * 96 + cell.x;
  if cell.x >= 96 || cell.y >= 6 { discard; }
  let letter = (text.letters[index / 4] >> (8 * (index % 4))) & 255;
  if letter == 0 { discard; }
  let row = pixel.y % 12 - 2;
  let ink = select(0, textureLoad(font, vec2u(8 * letter + pixel.x % 8, row % 8), 0).a, row < 8);
  return vec4f(vec3f(0.9 * ink), max(ink, 0.45));
})";
static_assert(glyph_side == 8 && columns == 96 && most_lines == 6, "as in the shader");

/// SDL's software renderer has a font, and needs no display.
std::vector<std::uint32_t> draw_font() {
  std::vector<std::uint32_t> texels(std::size_t{glyph_count} * glyph_side * glyph_side);
  const std::unique_ptr<SDL_Surface, void (*)(SDL_Surface*)> surface(
      SDL_CreateSurfaceFrom(glyph_count * glyph_side, glyph_side, SDL_PIXELFORMAT_RGBA32,
                            texels.data(), 4 * glyph_count * glyph_side),
      SDL_DestroySurface);
  const std::unique_ptr<SDL_Renderer, void (*)(SDL_Renderer*)> pen(
      SDL_CreateSoftwareRenderer(surface.get()), SDL_DestroyRenderer);
  if (!pen) throw std::runtime_error(SDL_GetError());
  SDL_SetRenderDrawColor(pen.get(), 255, 255, 255, 255);
  for (int letter = ' '; letter < glyph_count; ++letter) {
    std::array<char, 5> text{};
    SDL_UCS4ToUTF8(letter, text.data());
    SDL_RenderDebugText(pen.get(), static_cast<float>(letter * glyph_side), 0, text.data());
  }
  SDL_FlushRenderer(pen.get());
  return texels;
}

}  // namespace

Overlay::Overlay(render::Renderer& renderer) {
  Result<render::Rows> rows = renderer.create_rows({"text", 1, sizeof(TextRow), "u32"}).get();
  if (!rows) throw std::runtime_error(rows.error().message);
  text_ = *std::move(rows);
  renderer.upload_texels({"font", glyph_count * glyph_side, glyph_side, draw_font()});
}

void Overlay::add_to(render::Graph& graph) {
  graph.resources.buffers.push_back({"text", "text", {"storage"}, "loadout"});
  graph.resources.textures.push_back({.id = "font",
                                      .format = "rgba8unorm",
                                      .size = {glyph_count * glyph_side, glyph_side},
                                      .usage = {"sampled", "copyDst"},
                                      .transient = false});
  const render::Blend over{{"one", "one-minus-src-alpha"}, {"zero", "one"}};
  graph.pipelines.render.push_back(
      {.id = "overlay", .code = overlay_code, .fragment = {.targets = {{"canvas", over}}}});
  graph.passes.push_back({.id = "overlay",
                          .pipeline = "overlay",
                          .bindings = {{0, 0, "text"}, {0, 1, "font"}},
                          .color = {{.load = graph.passes.empty() ? "clear" : "load"}},
                          .scissor = {{0, 0, largest_scale * glyph_side * (columns + 1),
                                       largest_scale * 12 * (most_lines + 1)}}});
}

void Overlay::show(const std::vector<std::string>& lines, render::Size canvas) const {
  TextRow row{.scale = {std::clamp<std::uint32_t>(canvas.height / 650, 1, largest_scale)}};
  for (std::size_t line = 0; line < std::min(lines.size(), row.lines.size()); ++line) {
    const char* rest = lines[line].c_str();
    for (std::uint8_t& letter : row.lines[line]) {
      const std::uint32_t point = SDL_StepUTF8(&rest, nullptr);
      letter = point < glyph_count ? point : '?';
    }
  }
  text_.write<TextRow>()[0] = row;
}

}  // namespace offstage::cli::fly
