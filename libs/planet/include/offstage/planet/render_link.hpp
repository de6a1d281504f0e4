#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "offstage/inbox.hpp"
#include "offstage/job.hpp"
#include "offstage/render/graph.hpp"
#include "offstage/render/rows.hpp"
#include "offstage/render/upload.hpp"

namespace offstage::render {

class Renderer;

}  // namespace offstage::render

namespace offstage::planet {

/// The calls of the render worker's client that a flight makes. A page passes them on to the
/// TypeScript client. None may block.
class RenderLink {
 public:
  virtual ~RenderLink() = default;

  /// Where its jobs settle.
  virtual const Inbox& inbox() const = 0;
  /// Creates the arrays, and then shows the graph. No other call comes until it has succeeded.
  virtual Job<void> show(std::vector<render::RowsSpec> arrays, render::Graph graph) = 0;
  /// Whole rows, from the first.
  virtual void write(std::string_view array, std::span<const std::byte> rows) = 0;
  virtual void publish() = 0;
  virtual Job<void> upload(render::Upload upload) = 0;
  /// A tile's textures, of which there is at least one. Unless this is overridden, each is an
  /// `upload`, and the last one's job stands for them all.
  virtual Job<void> upload_all(std::span<render::Upload> uploads) {
    for (render::Upload& each : uploads.first(uploads.size() - 1)) upload(std::move(each));
    return upload(std::move(uploads.back()));
  }
};

/// Natively. The renderer must outlive it.
class RendererLink : public RenderLink {
 public:
  explicit RendererLink(render::Renderer& renderer) : renderer_(renderer) {}

  const Inbox& inbox() const override;
  Job<void> show(std::vector<render::RowsSpec> arrays, render::Graph graph) override;
  /// Throws `std::invalid_argument` unless they are whole rows of an array that `show` made.
  void write(std::string_view array, std::span<const std::byte> rows) override;
  void publish() override;
  Job<void> upload(render::Upload upload) override;
  Job<void> upload_all(std::span<render::Upload> uploads) override;

 private:
  render::Renderer& renderer_;
  std::vector<render::Rows> arrays_;
};

}  // namespace offstage::planet
