// The other half is js/gpu.js.

#include "offstage/gpu/loop.hpp"

#include <emscripten.h>

#include <memory>

#include "offstage/log.hpp"
#include "offstage/promise.hpp"

extern "C" {
void offstage_gpu_yield(void* promise);
void offstage_gpu_pump_soon();
}

namespace offstage::gpu {

extern "C" EMSCRIPTEN_KEEPALIVE void offstage_gpu_yielded(void* promise) {
  std::unique_ptr<Promise<void>>(static_cast<Promise<void>*>(promise))->settle({});
}

// What is left over asks for another turn.
extern "C" EMSCRIPTEN_KEEPALIVE void offstage_gpu_pump() { loop_inbox().pump(Milliseconds(2)); }

Job<void> next_turn(const Inbox& inbox) {
  Job<void> job;
  offstage_gpu_yield(new Promise(inbox, job));
  return job;
}

const Inbox& loop_inbox() {
  static const auto* const inbox = new Inbox({.wake = offstage_gpu_pump_soon});
  return *inbox;
}

int run(Job<void> program) {
  program.then([](const Result<void>& outcome) {
    if (!outcome) log_warnings(LogLevel::warning, outcome.error().message);
  });
  return 0;
}

}  // namespace offstage::gpu
