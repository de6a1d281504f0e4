#include "offstage/gpu/loop.hpp"

#include "offstage/log.hpp"
#include "offstage/promise.hpp"

namespace offstage::gpu {

Job<void> next_turn(const Inbox& inbox) {
  Job<void> job;
  Promise(inbox, job).settle({});
  return job;
}

const Inbox& loop_inbox() {
  thread_local const Inbox inbox;
  return inbox;
}

int run(Job<void> program) {
  const Result<void> outcome = wait(loop_inbox(), std::move(program));
  if (!outcome) log_warnings(LogLevel::warning, outcome.error().message);
  return outcome ? 0 : 1;
}

}  // namespace offstage::gpu
