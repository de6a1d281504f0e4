#include "tiles/maker.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "offstage/coroutine.hpp"
#include "tiles/kernel.hpp"
#include "tiles/kernel_code.hpp"

namespace offstage::planet::detail {

struct TileMaker::Batch {
  Tiles tiles{};
  /// Empty if there is nothing to wait for.
  Job<gpu::LentBytes> reading{};
};

TileMaker::TileMaker(const Inbox& inbox, TileSetup setup)
    : inbox_(inbox), setup_(std::move(setup)) {
  serving_.add(serve()).then([this](const Result<void>& ended) {
    if (!ended) retire(ended.error().message);
  });
}

void TileMaker::add(std::shared_ptr<OpenTile> tile) {
  if (!outcome_) return tile->promise.settle(std::unexpected(outcome_.error()));
  waiting_.push_back(std::move(tile));
}

void TileMaker::wake() {
  if (!waiting_.empty() || is_loss_asked_for_) bell_.reset();
}

void TileMaker::await_start(Promise<std::string> promise) {
  waiters_.push_back(std::move(promise));
  if (status_.state != TileStatus::State::starting) answer_waiters();
}

void TileMaker::lose_device() {
  is_loss_asked_for_ = true;
  wake();
}

void TileMaker::answer_waiters() {
  for (Promise<std::string>& waiter : std::exchange(waiters_, {})) waiter.settle(outcome_);
}

void TileMaker::retire(const std::string& reason, bool warns) {
  if (!outcome_) return;
  outcome_ = failure(ErrorCode::unavailable, reason);
  const Log& log = setup_.options.log;
  if (warns && log) log(LogLevel::warning, "no more tiles on the GPU: " + reason);
  status_.reason = reason;
  status_.state = TileStatus::State::retired;
  for (auto& tile : std::exchange(waiting_, {})) add(std::move(tile));
  answer_waiters();
  bell_.reset();
}

TileMaker::Tiles TileMaker::take() {
  std::erase_if(waiting_, [](const auto& tile) { return tile->promise.canceled(); });
  // A priority may change at any time, so each is read once.
  std::vector<std::pair<int, std::shared_ptr<OpenTile>*>> ranked;
  ranked.reserve(waiting_.size());
  for (auto& tile : waiting_) ranked.emplace_back(tile->promise.priority(), &tile);
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& each) { return each.first; });

  Tiles batch;
  const auto fits = [&](const universe::TileOrder& order) {
    return batch.empty() || (is_same_body(order, batch.front()->order) &&
                             order.request.seabed == batch.front()->order.request.seabed);
  };
  for (const auto& [priority, tile] : ranked) {
    if (std::cmp_equal(batch.size(), setup_.options.batch)) break;
    if (!fits((*tile)->order)) continue;
    (*tile)->is_taken = true;
    batch.push_back(std::move(*tile));
  }
  std::erase(waiting_, nullptr);
  status_.batches += batch.empty() ? 0 : 1;
  status_.tiles += batch.size();
  status_.largest_batch = std::max(status_.largest_batch.load(), batch.size());
  return batch;
}

TileMaker::Batch TileMaker::dispatch_next(TileKernel& kernel) {
  Tiles tiles = take();
  if (tiles.empty()) return {};
  if (!kernel.holds_body_of(tiles.front()->order)) {
    if (const Result<void> uploaded = kernel.upload_body_of(tiles.front()->order); !uploaded) {
      for (const auto& tile : tiles) tile->promise.settle(std::unexpected(uploaded.error()));
      return {};
    }
    ++status_.uploads;
  }
  std::vector<universe::HeightfieldRequest> requests;
  requests.reserve(tiles.size());
  for (const auto& tile : tiles) requests.push_back(tile->order.request);
  return {std::move(tiles), kernel.run(requests)};
}

Job<void> TileMaker::serve() {
  gpu::DeviceOptions wanted{.features = {}, .software = setup_.options.software, .log = nullptr};
  wanted.on_lost = [this](const std::string& why) { retire("the device was lost: " + why); };
  const Result<gpu::Device> device = co_await gpu::Device::request(inbox_, std::move(wanted));
  if (!device) co_return retire(device.error().message, false);
  const gpu::Program program(
      gpu::ComputeSpec{"tiles", setup_.code.empty() ? kernel_code() : setup_.code});
  co_await co_await device->pipelines().request(program).built();
  if (!outcome_) co_return;
  TileKernel kernel(*device, program, setup_.options.batch);
  outcome_ = device->adapter().name;
  status_.state = TileStatus::State::available;
  answer_waiters();

  for (Batch flying; outcome_;) {
    if (is_loss_asked_for_) device->lose("it was given up");
    Result<gpu::LentBytes> read;
    if (flying.reading) {
      read = co_await flying.reading;
    } else {
      Job<void> woken;
      bell_.emplace(inbox_, woken);
      wake();
      std::ignore = co_await woken;
    }
    // Dropping a batch fails its jobs as unavailable.
    if (const std::optional<std::string> why = device->lost()) {
      retire("the device was lost: " + *why);
    } else if (!read || device->unchecked_errors() != 0) {
      retire(read ? "the device refused a dispatch" : read.error().message);
    } else {
      // The GPU works on the next while this one is unpacked.
      const Tiles done = std::exchange(flying, dispatch_next(kernel)).tiles;
      for (std::size_t index = 0; index < done.size(); ++index) {
        OpenTile& tile = *done[index];
        if (tile.promise.canceled()) continue;
        tile.promise.settle(TileKernel::unpack(read->bytes, index, tile.order.request.region));
      }
    }
  }
}

}  // namespace offstage::planet::detail
