#pragma once

#include <utility>
#include <variant>

#include "offstage/handle.hpp"
#include "offstage/service.hpp"
#include "tiles/maker.hpp"

namespace offstage::planet::detail {

struct AddTile {
  static constexpr std::string_view name = "tiles.add";
  static constexpr int version = 1;
  using Response = std::monostate;
  /// An OpenTile.
  Handle tile;
};

struct AwaitStart {
  static constexpr std::string_view name = "tiles.awaitStart";
  static constexpr int version = 1;
  using Response = std::monostate;
  /// A Promise of the adapter's name.
  Handle promise;
};

struct LoseDevice {
  static constexpr std::string_view name = "tiles.loseDevice";
  static constexpr int version = 1;
  using Response = std::monostate;
};

class TileService {
 public:
  using Requests = offstage::Requests<AddTile, AwaitStart, LoseDevice>;

  explicit TileService(TileSetup setup) : setup_(std::move(setup)) {}

  void handle(std::vector<Call<AddTile>> calls) {
    // These may be the first of a frame's requests, with the rest on their way.
    calls.front().reply.context().tick_in(Milliseconds(0.2));
    for (auto& [request, reply] : calls) {
      maker_->add(request.tile.get<OpenTile>());
      reply.send({});
    }
  }
  std::monostate handle(const AwaitStart& request, ServiceContext& /*context*/) {
    maker_->await_start(std::move(*request.promise.get<Promise<std::string>>()));
    return {};
  }
  std::monostate handle(LoseDevice /*request*/, ServiceContext& /*context*/) {
    maker_->lose_device();
    return {};
  }

  Milliseconds tick(ServiceContext& context) {
    if (!maker_) maker_.emplace(context.inbox(), std::move(setup_));
    maker_->wake();
    return forever;
  }

 private:
  TileSetup setup_;
  std::optional<TileMaker> maker_;
};

/// A maker, as a service on a thread of its own.
class TileWorker {
 public:
  TileWorker(const Inbox& inbox, TileSetup setup)
      : service_(threads(service<TileService>(std::move(setup)), {.name = "offstage-tile"}),
                 {.inbox = &inbox}) {}

  void add(std::shared_ptr<OpenTile> tile) { service_.submit(AddTile{Handle(std::move(tile))}); }
  void await_start(Promise<std::string> promise) {
    service_.submit(AwaitStart{Handle(std::make_shared<decltype(promise)>(std::move(promise)))});
  }
  void lose_device() { service_.submit(LoseDevice()); }

 private:
  Service<TileService> service_;
};

}  // namespace offstage::planet::detail
