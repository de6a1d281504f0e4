#include "panel.hpp"

#include <SDL3/SDL_render.h>

#include <format>
#include <memory>
#include <utility>
#include <vector>

#include "scene.hpp"
#include "shaders.hpp"

namespace crowd {
namespace {

constexpr int width = 400;
constexpr int height = 184;
constexpr int margin = 8;
constexpr int line_height = 12;

/// SDL's software renderer has a font, and needs no display.
offstage::Buffer<std::byte> typeset(const std::vector<std::string>& lines) {
  offstage::Buffer<std::byte> texels(std::size_t{4} * width * height);
  const std::unique_ptr<SDL_Surface, void (*)(SDL_Surface*)> surface(
      SDL_CreateSurfaceFrom(width, height, SDL_PIXELFORMAT_RGBA32, texels.data(), 4 * width),
      SDL_DestroySurface);
  const std::unique_ptr<SDL_Renderer, void (*)(SDL_Renderer*)> pen(
      SDL_CreateSoftwareRenderer(surface.get()), SDL_DestroyRenderer);
  if (!pen) throw std::runtime_error(SDL_GetError());
  SDL_SetRenderDrawColor(pen.get(), 0, 0, 0, 110);
  SDL_RenderClear(pen.get());
  SDL_SetRenderDrawColor(pen.get(), 225, 230, 240, 255);
  for (float y = margin; const std::string& line : lines) {
    SDL_RenderDebugText(pen.get(), margin, std::exchange(y, y + line_height), line.c_str());
  }
  SDL_FlushRenderer(pen.get());
  return texels;
}

}  // namespace

void add_panel(render::Graph& graph) {
  graph.resources.textures.push_back({.id = "panel",
                                      .format = "rgba8unorm",
                                      .size = {width, height},
                                      .usage = {"sampled", "copyDst"},
                                      .transient = false});
  const render::Blend over{.color = {"src-alpha", "one-minus-src-alpha"}};
  graph.pipelines.render.push_back(
      {.id = "panel", .code = wgsl::panel, .fragment = {.targets = {{"canvas", over, 7}}}});
  graph.passes.push_back({.id = "panel",
                          .pipeline = "panel",
                          .bindings = {{.resource = "panel"}},
                          .color = {{.load = "load"}},
                          .scissor = {{0, 0, width, height}}});
}

Panel::Panel(render::Renderer& renderer, std::uint32_t instances)
    : renderer_(renderer), instances_(instances), clock_(renderer.signals()) {
  renderer_.on_profile([this](render::Profile profile) { show_profile(std::move(profile)); });
  renderer_.set_profiler(true);
}

void Panel::say(std::string status) {
  status_ = std::move(status);
  upload();
}

void Panel::show_profile(render::Profile profile) {
  profile_ = std::move(profile);
  const render::Signals now = renderer_.signals();
  if (const float seconds = now.elapsed_time - clock_.elapsed_time; seconds > 0.5F) {
    frames_a_second_ = (now.frame_count - std::exchange(clock_, now).frame_count) / seconds;
  }
  read_seen(renderer_).then([this](const auto& bytes) {
    if (bytes) seen_ = seen_in(*bytes);
    upload();
  });
}

void Panel::upload() const {
  std::vector<std::string> lines{
      profile_.adapter,
      std::format("{} by {}, {:.0f} frames a second", profile_.canvas.width, profile_.canvas.height,
                  frames_a_second_),
      std::format("{} of {} instances in view", seen_, instances_), ""};
  for (auto [name, milliseconds] : profile_.passes) {
    // The font has no ellipsis.
    constexpr std::string_view ellipsis = "…";
    if (const auto at = name.find(ellipsis); at != name.npos)
      name.replace(at, ellipsis.size(), "+");
    lines.push_back(std::format("{:<28}{:8.3f} ms", name, milliseconds));
  }
  lines.push_back(std::format("{:<28}{:8.3f} ms", "the GPU in all", profile_.milliseconds));
  lines.emplace_back();
  lines.push_back("main thread: " + status_);
  renderer_.upload_texels({"panel", width, height, typeset(lines)});
}

}  // namespace crowd
