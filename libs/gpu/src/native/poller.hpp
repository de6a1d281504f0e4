#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "backend.hpp"

namespace offstage::gpu::detail {

/// wgpu calls back only when it is polled. This thread does that while anything is awaited, so
/// that no frame has to, and takes the copying of mapped bytes off the frame too.
class Poller {
 public:
  Poller(WGPUDevice device, Reports& reports);

  /// Gives the data for a callback, which must pass it to `ring` once, on any thread. `then` runs
  /// on this one, with false after a failure or a loss.
  void* await(std::function<void(bool succeeded)> then);
  static void ring(void* data, bool succeeded);

 private:
  enum class Answer { none, success, failure };
  using Bell = std::shared_ptr<std::atomic<Answer>>;
  struct Awaited {
    Bell bell;
    std::function<void(bool)> then;
  };

  void poll(const std::stop_token& stop);

  WGPUDevice device_;
  Reports& reports_;
  std::mutex mutex_;
  std::condition_variable_any added_;
  std::vector<Awaited> incoming_;
  std::jthread thread_;
};

}  // namespace offstage::gpu::detail
