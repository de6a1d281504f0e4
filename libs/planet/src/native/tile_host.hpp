#pragma once

#include <thread>
#include <utility>

#include "offstage/thread_options.hpp"
#include "tiles/worker.hpp"

namespace offstage::planet::detail {

/// Serves the queue on a thread of its own.
class TileHost {
 public:
  TileHost(std::shared_ptr<TileQueue> queue, GpuTilesOptions options, std::string code)
      : thread_(run, std::move(queue), std::move(options), std::move(code)) {}

 private:
  static void run(const std::shared_ptr<TileQueue>& queue, GpuTilesOptions options,
                  std::string code) {
    std::ignore = set_up_this_thread("offstage-tiles", ThreadPriority::background);
    const Inbox inbox;
    Job<void> serving = serve_tiles(inbox, queue, std::move(options), std::move(code));
    for (inbox.pump(); !serving.settled(); inbox.pump()) {
      const bool was_idle = queue->is_worker_idle();
      inbox.wait();
      // The first of a frame's requests has come, and the rest are on their way.
      if (was_idle) std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
    if (const Result<void> ended = serving.get(); !ended) queue->retire(ended.error().message);
  }

  std::jthread thread_;
};

}  // namespace offstage::planet::detail
