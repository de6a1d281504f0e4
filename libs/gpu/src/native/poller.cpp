#include "poller.hpp"

#include <wgpu.h>

#include <chrono>

#include "offstage/thread_options.hpp"

namespace offstage::gpu::detail {

Poller::Poller(WGPUDevice device, Reports& reports)
    : device_(device),
      reports_(reports),
      thread_([this](const std::stop_token& stop) { poll(stop); }) {}

void* Poller::await(std::function<void(bool)> then) {
  const Bell bell = std::make_shared<std::atomic<Answer>>(Answer::none);
  {
    const std::scoped_lock lock(mutex_);
    incoming_.push_back({bell, std::move(then)});
  }
  added_.notify_one();
  return new Bell(bell);
}

void Poller::ring(void* data, bool succeeded) {
  const std::unique_ptr<Bell> bell(static_cast<Bell*>(data));
  (*bell)->store(succeeded ? Answer::success : Answer::failure);
}

void Poller::poll(const std::stop_token& stop) {
  std::ignore = set_up_this_thread("offstage-poll", ThreadPriority::background);
  // A poll that blocked would hold the lock that every submit needs.
  constexpr std::chrono::microseconds pause(50);
  std::vector<Awaited> awaited;
  while (!stop.stop_requested()) {
    {
      std::unique_lock lock(mutex_);
      if (awaited.empty() && !added_.wait(lock, stop, [&] { return !incoming_.empty(); })) return;
      std::ranges::move(incoming_, std::back_inserter(awaited));
      incoming_.clear();
    }
    if (!reports_.is_lost() && !survives([this] { wgpuDevicePoll(device_, false, nullptr); })) {
      reports_.lose("the driver failed during a poll");
    }
    const bool is_lost = reports_.is_lost();
    const auto answered = std::erase_if(awaited, [&](const Awaited& each) {
      const Answer answer = each.bell->load();
      if (answer == Answer::none && !is_lost) return false;
      each.then(answer == Answer::success && !is_lost);
      return true;
    });
    if (answered == 0) std::this_thread::sleep_for(pause);
  }
}

}  // namespace offstage::gpu::detail
