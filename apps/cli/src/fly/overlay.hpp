#pragma once

#include <string>
#include <vector>

#include "offstage/render/renderer.hpp"

namespace offstage::cli::fly {

/// A few lines of text at the top left of the canvas.
class Overlay {
 public:
  /// Blocks until the renderer has its array.
  explicit Overlay(render::Renderer& renderer);

  /// Over whatever the graph has drawn, or else over black.
  static void add_to(render::Graph& graph);

  /// It shows after the next `publish`. What does not fit is cut off.
  void show(const std::vector<std::string>& lines, render::Size canvas) const;

 private:
  render::Rows text_;
};

}  // namespace offstage::cli::fly
