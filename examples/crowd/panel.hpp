#pragma once

// The figures on screen.

#include <cstdint>
#include <offstage/render.hpp>
#include <string>

namespace crowd {

/// Adds the last pass, which lays the panel over the canvas.
void add_panel(offstage::render::Graph& graph);

/// Keeps the panel up to date, during the renderer's `pump`.
class Panel {
 public:
  /// The renderer must outlive it, and must not be pumped afterwards.
  Panel(offstage::render::Renderer& renderer, std::uint32_t instances);
  Panel(const Panel&) = delete;
  Panel& operator=(const Panel&) = delete;

  /// Shows what the main thread is up to.
  void say(std::string status);

 private:
  void show_profile(offstage::render::Profile profile);
  void upload() const;

  offstage::render::Renderer& renderer_;
  std::uint32_t instances_;
  std::uint32_t seen_ = 0;
  std::string status_;
  offstage::render::Profile profile_;
  offstage::render::Signals clock_;
  float frames_a_second_ = 0;
};

}  // namespace crowd
