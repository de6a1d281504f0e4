#include <algorithm>
#include <stdexcept>
#include <utility>

#include "offstage/detail/outcome.hpp"
#include "offstage/planet/render_link.hpp"
#include "offstage/render/renderer.hpp"

namespace offstage::planet {
namespace {

Job<offstage::detail::Done> create_and_show(render::Renderer& renderer,
                                            std::vector<render::RowsSpec> specs,
                                            render::Graph graph,
                                            std::vector<render::Rows>& arrays) {
  for (render::RowsSpec& spec : specs) {
    Result<render::Rows> rows = co_await renderer.create_rows(std::move(spec));
    if (!rows) co_return std::unexpected(std::move(rows.error()));
    arrays.push_back(*std::move(rows));
  }
  const Result<void> shown = co_await renderer.show(std::move(graph));
  co_return shown.transform([] { return offstage::detail::Done(); });
}

}  // namespace

Job<void> RendererLink::show(std::vector<render::RowsSpec> arrays, render::Graph graph) {
  return offstage::detail::without_value(
      inbox(), create_and_show(renderer_, std::move(arrays), std::move(graph), arrays_));
}

void RendererLink::write(std::string_view array, std::span<const std::byte> rows) {
  const auto into = std::ranges::find(arrays_, array, &render::Rows::name);
  if (into == arrays_.end() || rows.size() % into->stride() != 0 ||
      rows.size() / into->stride() > into->size()) {
    throw std::invalid_argument("those are not whole rows of an array called " +
                                std::string(array));
  }
  const auto count = static_cast<std::uint32_t>(rows.size() / into->stride());
  std::ranges::copy(rows, into->write<std::byte>(0, count).begin());
}

void RendererLink::publish() { renderer_.publish(); }

Job<void> RendererLink::upload(render::Upload upload) {
  return renderer_.upload_texels(std::move(upload));
}

const Inbox& RendererLink::inbox() const { return renderer_.inbox(); }

}  // namespace offstage::planet
