#pragma once

// Offstage and oneTBB as an engine's job system. Each has `workers` threads beside the caller's.

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <atomic>
#include <offstage/offstage.hpp>
#include <thread>

#include "figures.hpp"

namespace bench::engine {

/// Keeps the calling thread busy for 50 ms, or until it is told to stop.
inline void bake(const std::atomic<bool>& stop) {
  const auto until = Clock::now() + std::chrono::milliseconds(50);
  while (!stop && Clock::now() < until) {
  }
}

inline constexpr int bakes_per_worker = 100;

class Ours {
 public:
  explicit Ours(int workers)
      : workers_(workers), pool_(offstage::threads({}), {.workers = workers}) {}
  ~Ours() { stop_ = true; }

  static void frame(const auto& work) { work(); }
  void loop(std::size_t count, const auto& body) const { pool_.parallel_for(count, body); }
  offstage::TaskGroup group() const { return offstage::TaskGroup(pool_); }
  void keep_workers_busy() {
    for (int job = 0; job < bakes_per_worker * workers_; ++job)
      pool_.submit([this] { bake(stop_); });
  }

 private:
  int workers_;
  std::atomic<bool> stop_ = false;
  offstage::Pool pool_;
};

/// The frame's arena has the higher priority, so a worker turns to it between two bakes.
template <class Partitioner>
class Tbb {
 public:
  explicit Tbb(int workers)
      : workers_(workers),
        limit_(tbb::global_control::max_allowed_parallelism, workers + 1),
        frames_(workers + 1, 1, tbb::task_arena::priority::high),
        background_(workers, 0) {}
  ~Tbb() {
    stop_ = true;
    while (bakes_ != 0) std::this_thread::yield();
  }

  void frame(const auto& work) { frames_.execute(work); }
  void loop(std::size_t count, const auto& body) {
    const auto each = [&](const auto& range) { body(range.begin(), range.end()); };
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count), each, partitioner_);
  }
  static tbb::task_group group() { return {}; }
  void keep_workers_busy() {
    bakes_ = bakes_per_worker * workers_;
    for (int job = bakes_; job > 0; --job) background_.enqueue([this] { bake(stop_), --bakes_; });
  }

 private:
  int workers_;
  std::atomic<bool> stop_ = false;
  std::atomic<int> bakes_ = 0;
  tbb::global_control limit_;
  tbb::task_arena frames_;
  tbb::task_arena background_;
  Partitioner partitioner_;
};

}  // namespace bench::engine
