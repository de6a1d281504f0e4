#pragma once

// Offstage and its peers behind one shape. Each runs a typed job on a worker, and delivers its
// result to the submitting thread, which polls.

#include <oneapi/tbb/concurrent_queue.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <atomic>
#include <cstdint>
#include <offstage/offstage.hpp>
#include <taskflow/taskflow.hpp>
#include <thread>
#include <vector>

#include "figures.hpp"

namespace bench {

/// While it is shut, a job that asks to be held keeps its worker.
inline std::atomic<bool> gate_shut = false;
inline std::atomic<bool> gate_reached = false;

struct Work {
  static constexpr std::string_view name = "bench.work";
  static constexpr int version = 1;
  struct Request {
    std::uint64_t number = 0;
    /// How long to keep the worker busy.
    std::uint32_t microseconds = 0;
    bool held = false;
  };
  struct Response {
    std::uint64_t number;
  };

  static Response work(const Request& request) {
    if (request.held) {
      gate_reached = true;
      while (gate_shut) {
      }
    }
    if (request.microseconds != 0) {
      const auto until = Clock::now() + std::chrono::microseconds(request.microseconds);
      while (Clock::now() < until) {
      }
    }
    return {request.number};
  }
  static Response run(const Request& request, offstage::Context& /*context*/) {
    return work(request);
  }
};

/// What has come back to the submitting thread. A cancelled job adds nothing to `sum`.
struct Received {
  std::uint64_t count = 0;
  std::uint64_t sum = 0;

  void add(std::uint64_t number) {
    ++count;
    sum += number;
  }
};

class Offstage {
 public:
  using Handle = offstage::Job<Work::Response>;

  explicit Offstage(int workers)
      : pool(offstage::threads(offstage::registry<Work>()), {.workers = workers}) {}

  void submit(Work::Request request) { send(request); }
  void submit(Work::Request request, Handle& handle) { handle = send(request); }
  static void cancel(Handle& handle) { handle.cancel(); }
  void poll() { pool.pump(); }

  Received received;
  offstage::Pool pool;

 private:
  Handle send(Work::Request request) {
    return pool.submit<Work>(request).then([this](const offstage::Result<Work::Response>& result) {
      received.add(result ? result->number : 0);
    });
  }
};

/// The peers neither hand results to a thread nor cancel single tasks. They get the cheapest means
/// that their users have: oneTBB's concurrent queue, and a flag that the task reads first.
template <class Runner>
class Peer {
 public:
  using Handle = std::atomic<bool>;

  explicit Peer(int workers) : runner_(workers) {}

  void submit(Work::Request request) {
    runner_.run([this, request] { results_.push(Work::work(request)); });
  }
  void submit(Work::Request request, Handle& canceled) {
    runner_.run([this, request, &canceled] {
      results_.push(canceled.load(std::memory_order_relaxed) ? Work::Response{0}
                                                             : Work::work(request));
    });
  }
  static void cancel(Handle& canceled) { canceled.store(true, std::memory_order_relaxed); }
  void poll() {
    for (Work::Response response{}; results_.try_pop(response);) received.add(response.number);
  }

  Received received;

 private:
  tbb::concurrent_queue<Work::Response> results_;
  Runner runner_;
};

/// oneTBB's first way in: an arena's first-in, first-out queue.
class TbbArena {
 public:
  explicit TbbArena(int workers)
      : limit_(tbb::global_control::max_allowed_parallelism, workers + 1), arena_(workers, 0) {}
  // The last task may still be inside `push` when its result is seen.
  ~TbbArena() { std::this_thread::sleep_for(std::chrono::milliseconds(2)); }
  void run(auto task) { arena_.enqueue(std::move(task)); }

 private:
  tbb::global_control limit_;
  tbb::task_arena arena_;
};

/// Its second: the submitting thread's own deque, which workers steal from.
class TbbGroup {
 public:
  explicit TbbGroup(int workers)
      : limit_(tbb::global_control::max_allowed_parallelism, workers + 1) {}
  ~TbbGroup() { group_.wait(); }
  void run(auto task) { group_.run(std::move(task)); }

 private:
  tbb::global_control limit_;
  tbb::task_group group_;
};

class TaskflowExecutor {
 public:
  explicit TaskflowExecutor(int workers) : executor_(workers) {}
  void run(auto task) { executor_.silent_async(std::move(task)); }

 private:
  tf::Executor executor_;
};

/// Runs `jobs` jobs with `window` of them in flight, each by a call of `submit` with its number.
/// Returns the seconds taken.
double run_window(auto& contender, std::uint64_t jobs, std::uint64_t window, auto submit) {
  contender.received = {};
  const auto start = Clock::now();
  for (std::uint64_t sent = 0; contender.received.count < jobs; contender.poll()) {
    while (sent < jobs && sent - contender.received.count < window) submit(++sent);
  }
  const double seconds = seconds_since(start);
  expect(contender.received.sum == jobs * (jobs + 1) / 2, "a result was lost or wrong");
  return seconds;
}

/// Lets the last contender's workers fall asleep before the next is timed.
inline void settle_down() { std::this_thread::sleep_for(std::chrono::milliseconds(30)); }

}  // namespace bench
