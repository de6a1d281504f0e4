#include <algorithm>
#include <stdexcept>
#include <utility>

#include "offstage/coroutine.hpp"
#include "offstage/planet/render_link.hpp"
#include "offstage/render/renderer.hpp"

namespace offstage::planet {

Job<void> RendererLink::show(std::vector<render::RowsSpec> arrays, render::Graph graph) {
  for (render::RowsSpec& spec : arrays) {
    Result<render::Rows> rows = co_await renderer_.create_rows(std::move(spec));
    if (!rows) co_return co_await std::unexpected(std::move(rows.error()));
    arrays_.push_back(*std::move(rows));
  }
  co_await co_await renderer_.show(std::move(graph));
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

Job<void> RendererLink::upload_all(std::span<render::Upload> uploads) {
  return renderer_.upload_all(uploads);
}

const Inbox& RendererLink::inbox() const { return renderer_.inbox(); }

}  // namespace offstage::planet
