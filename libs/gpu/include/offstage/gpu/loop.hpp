#pragma once

#include <functional>
#include <utility>

#include "offstage/inbox.hpp"
#include "offstage/job.hpp"

namespace offstage::gpu {

/// Settles after one turn of the event loop: a `scheduler.yield` in the browser, and natively the
/// next `pump`. It uses no frame and no timer, so a hidden tab does not slow it.
Job<void> next_turn(const Inbox& inbox);

/// This thread's inbox for work that must not depend on frames. In the browser it pumps itself,
/// between the page's other tasks. Natively your loop pumps it, or `run` does.
const Inbox& loop_inbox();

/// What `main` returns, for a program that is the same on both targets. Natively it pumps
/// `loop_inbox` until the job settles, and gives 1 if that failed. In the browser it returns at
/// once, and the job goes on. A failure is written to standard error.
[[nodiscard]] int run(Job<void> program);

/// Pumps until the job settles: for native tests and batch programs. A browser cannot block.
template <class T>
Result<T> wait(const Inbox& inbox, Job<T> job) {
  for (inbox.pump(); !job.settled(); inbox.pump()) inbox.wait();
  return job.get();
}

}  // namespace offstage::gpu
