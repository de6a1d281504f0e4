#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "engine.hpp"
#include "native/loop.hpp"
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
                         ReadPicture, ReadBuffer, GetCounters, LoseDevice>;

  /// With options that are at fault, every request fails as they did.
  RenderService(Result<EngineOptions> options, const Window& window, double refresh_rate);

  template <class R>
  void handle(R request, Reply<typename R::Response> reply) {
    if (!engine_) return reply.send(std::unexpected(fault_));
    ServiceContext& context = reply.context();
    context.tick_in(Milliseconds(0));
    loop_.note_request();
    const auto held = std::make_shared<decltype(reply)>(std::move(reply));
    engine_->submit(
        std::move(request),
        [held](Result<typename R::Response>&& result) { held->send(std::move(result)); },
        [&context](Progress progress) { context.progress(progress.done, progress.total); });
  }

  Milliseconds tick(ServiceContext& context);

 private:
  Error fault_;
  /// Only a handler or a tick has a context to emit them with.
  std::vector<std::variant<Profile, DeviceChange>> events_;
  Loop loop_;
  std::optional<Engine> engine_;
};

}  // namespace offstage::render::detail
