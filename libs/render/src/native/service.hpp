#pragma once

#include <optional>

#include "engine.hpp"
#include "offstage/render/detail/loop.hpp"
#include "offstage/render/window.hpp"
#include "offstage/service.hpp"

namespace offstage::render::detail {

/// The engine, behind the thread port.
class RenderService {
 public:
  using Requests =
      offstage::Requests<Ready, CreateRows, DeleteRows, AllocateObject, DeleteObject, SyncRows,
                         CompileGraph, SwitchLoadout, DeleteGraph, UploadTexture, DeleteTexture,
                         SetPlaying, SetVisible, SetFps, SetProfiler, Resize, DrawFrame,
                         ReadPicture, ReadBuffer, GetCounters, LoseDevice, Fence>;

  /// With options that are at fault, every request fails as they did.
  RenderService(Result<EngineOptions> options, const Window& window, double refresh_rate);

  template <class R>
  void handle(R request, Reply<typename R::Response> reply) {
    if (!options_) return reply.send(std::unexpected(options_.error()));
    if (!engine_) return reply.send(failure(ErrorCode::unavailable, "the renderer did not start"));
    ServiceContext& context = reply.context();
    context.tick_in(Milliseconds(0));
    loop_.note_request();
    const auto held = std::make_shared<decltype(reply)>(std::move(reply));
    engine_->submit(
        std::move(request),
        [held](Result<typename R::Value>&& result) {
          held->send(std::move(result).transform([]<class... V>(V&&... value) {
            return typename R::Response(std::forward<V>(value)...);
          }));
        },
        [&context](Progress progress) { context.progress(progress.done, progress.total); });
  }

  /// The first, which comes before any request, starts the engine.
  Milliseconds tick(ServiceContext& context);

 private:
  Result<EngineOptions> options_;
  Loop loop_;
  std::optional<Engine> engine_;
};

}  // namespace offstage::render::detail
