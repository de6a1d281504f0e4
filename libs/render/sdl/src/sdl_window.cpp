#include "offstage/render/sdl_window.hpp"

#include <SDL3/SDL_events.h>
#include <SDL3/SDL_init.h>
#include <SDL3/SDL_video.h>

#include <optional>
#include <utility>

#include "offstage/render/renderer.hpp"

namespace offstage::render {
namespace {

std::optional<Window> handle_of(SDL_Window* window) {
  const SDL_PropertiesID properties = SDL_GetWindowProperties(window);
  const auto pointer = [&](const char* name) {
    return SDL_GetPointerProperty(properties, name, nullptr);
  };
  if (void* const display = pointer(SDL_PROP_WINDOW_X11_DISPLAY_POINTER)) {
    const Sint64 id = SDL_GetNumberProperty(properties, SDL_PROP_WINDOW_X11_WINDOW_NUMBER, 0);
    return XlibWindow{display, static_cast<std::uint64_t>(id)};
  }
  if (void* const display = pointer(SDL_PROP_WINDOW_WAYLAND_DISPLAY_POINTER)) {
    return WaylandWindow{display, pointer(SDL_PROP_WINDOW_WAYLAND_SURFACE_POINTER)};
  }
  return std::nullopt;
}

std::unexpected<Error> cannot_open(const std::string& why) {
  return failure(ErrorCode::unavailable, "cannot open a window: " + why);
}

}  // namespace

void SdlWindow::Close::operator()(SDL_Window* window) const {
  SDL_DestroyWindow(window);
  SDL_QuitSubSystem(SDL_INIT_VIDEO);
}

Result<SdlWindow> SdlWindow::open(const std::string& title, Size size) {
  if (!SDL_InitSubSystem(SDL_INIT_VIDEO)) return cannot_open(SDL_GetError());
  SdlWindow made;
  made.window_.reset(SDL_CreateWindow(title.c_str(), static_cast<int>(size.width),
                                      static_cast<int>(size.height),
                                      SDL_WINDOW_RESIZABLE | SDL_WINDOW_HIGH_PIXEL_DENSITY));
  if (!made.window_) {
    const std::string why = SDL_GetError();
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
    return cannot_open(why);
  }
  // With no display, SDL starts a driver whose windows show nowhere.
  const std::optional<Window> handle = handle_of(made.raw());
  if (!handle) return cannot_open("there is no X11 or Wayland display");
  made.handle_ = *handle;
  return made;
}

Size SdlWindow::size() const {
  int width = 0;
  int height = 0;
  SDL_GetWindowSizeInPixels(raw(), &width, &height);
  return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

bool SdlWindow::poll(Renderer& renderer, const std::function<void(const SDL_Event&)>& on_event) {
  for (SDL_Event event; SDL_PollEvent(&event);) {
    closed_ =
        closed_ || event.type == SDL_EVENT_QUIT ||
        (event.type == SDL_EVENT_WINDOW_CLOSE_REQUESTED && SDL_GetWindowFromEvent(&event) == raw());
    if (on_event) on_event(event);
  }
  if (resizing_ && resizing_.settled()) {
    if (const Result<void> outcome = std::exchange(resizing_, {}).get(); !outcome) {
      log_warnings(LogLevel::warning, "the renderer kept its size: " + outcome.error().message);
    }
  }
  // One at a time, so that a dragged edge does not queue every size that it passes.
  if (size() != size_ && !resizing_) {
    size_ = size();
    resizing_ = renderer.resize(size_);
  }
  constexpr auto unseen = SDL_WINDOW_HIDDEN | SDL_WINDOW_MINIMIZED | SDL_WINDOW_OCCLUDED;
  const bool visible = (SDL_GetWindowFlags(raw()) & unseen) == 0;
  if (std::exchange(visible_, visible) != visible) renderer.set_visible(visible);
  return !closed_;
}

}  // namespace offstage::render
