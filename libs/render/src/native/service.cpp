#include "native/service.hpp"

#include "offstage/render/detail/native.hpp"

namespace offstage::render::detail {

RenderService::RenderService(Result<EngineOptions> options, const Window& window,
                             double refresh_rate)
    : options_(std::move(options)), loop_(refresh_rate) {
  if (options_) options_->surface = surface_of(window);
}

Milliseconds RenderService::tick(ServiceContext& context) {
  if (!options_) return forever;
  if (!engine_) {
    const auto emit = [&context](auto event) { context.emit(std::move(event)); };
    options_->on_profile = emit;
    options_->on_device_change = emit;
    engine_.emplace(context.inbox(), *std::move(options_));
  }
  return loop_.step(*engine_);
}

}  // namespace offstage::render::detail
