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
    if (!rows) throw std::runtime_error(rows.error().message);
    arrays_.push_back(*std::move(rows));
  }
  const Result<void> shown = co_await renderer_.show(std::move(graph));
  if (!shown) throw std::runtime_error(shown.error().message);
}

void RendererLink::write(std::string_view array, std::span<const std::byte> rows) {
  const render::Rows& into = *std::ranges::find(arrays_, array, &render::Rows::name);
  const auto count = static_cast<std::uint32_t>(rows.size() / into.stride());
  std::ranges::copy(rows, into.write<std::byte>(0, count).begin());
}

void RendererLink::publish() { renderer_.publish(); }

Job<void> RendererLink::upload(render::Upload upload) {
  return renderer_.upload_texels(std::move(upload));
}

const Inbox& RendererLink::inbox() const { return renderer_.inbox(); }

}  // namespace offstage::planet
