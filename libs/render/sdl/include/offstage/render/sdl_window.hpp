#pragma once

#include <functional>
#include <memory>
#include <string>

#include "offstage/job.hpp"
#include "offstage/render/reports.hpp"
#include "offstage/render/window.hpp"

struct SDL_Window;
union SDL_Event;

namespace offstage::render {

class Renderer;

/// An SDL3 window for a Renderer, which it must outlive. It belongs to the main thread.
///
///     SdlWindow window = SdlWindow::open("Title", {1280, 720}).value();
///     Renderer renderer({.size = window.size(), .window = window.handle()});
///     while (window.poll(renderer)) { animate(); renderer.publish(); renderer.pump(); }
class SdlWindow {
 public:
  /// Starts SDL's video. The size is in the desktop's units. It fails if there is no display.
  static Result<SdlWindow> open(const std::string& title, Size size);

  const Window& handle() const { return handle_; }
  /// In pixels.
  Size size() const;
  SDL_Window* raw() const { return window_.get(); }

  /// Gives each of SDL's waiting events to `on_event`, and has the renderer follow the window's
  /// size and visibility. It never waits. False once the user has asked to close the window.
  bool poll(Renderer& renderer, const std::function<void(const SDL_Event&)>& on_event = {});

 private:
  struct Close {
    void operator()(SDL_Window* window) const;
  };

  SdlWindow() = default;

  std::unique_ptr<SDL_Window, Close> window_;
  Window handle_;
  bool closed_ = false;
  /// What the renderer was last told.
  Size size_;
  bool visible_ = true;
  Job<void> resizing_;
};

}  // namespace offstage::render
