#include "native/service.hpp"

#include "native/native.hpp"

namespace offstage::render::detail {

RenderService::RenderService(Result<EngineOptions> options, const Window& window,
                             double refresh_rate)
    : loop_(refresh_rate) {
  if (!options) {
    fault_ = std::move(options.error());
    return;
  }
  const auto keep = [this](auto event) { events_.emplace_back(std::move(event)); };
  options->surface = surface_of(window);
  options->on_profile = keep;
  options->on_device_change = keep;
  engine_.emplace(Inbox(), *std::move(options));
}

Milliseconds RenderService::tick(ServiceContext& context) {
  if (!engine_) return forever;
  const Milliseconds wait = loop_.step(*engine_);
  for (auto& event : events_) {
    std::visit([&](auto& each) { context.emit(std::move(each)); }, event);
  }
  events_.clear();
  return wait;
}

}  // namespace offstage::render::detail
