#pragma once

// Three small libraries that ask their host for threads, each in the way that a real one does.

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

/// Like Box2D 3.1: it enqueues a range, gets a handle, and later finishes that.
namespace flat {

using Task = void(int begin, int end, std::uint32_t worker, void* task_context);

struct World {
  int worker_count;
  void* (*enqueue)(Task* task, int count, int least_range, void* task_context, void* host);
  void (*finish)(void* handle, void* host);
  void* host;
  /// Each worker counts in its own, with no lock.
  std::vector<int> contacts = std::vector<int>(static_cast<std::size_t>(worker_count));

  void step() {
    Task* const collide = [](int begin, int end, std::uint32_t worker, void* world) {
      static_cast<World*>(world)->contacts.at(worker) += end - begin;
    };
    void* const first = enqueue(collide, 1, 1, this, host);
    void* const rest = enqueue(collide, 999, 64, this, host);
    finish(rest, host);
    finish(first, host);
  }
};

}  // namespace flat

/// Like Jolt: jobs queue more jobs from any thread, and the thread that waits runs some itself.
namespace solid {

class Job {
 public:
  explicit Job(std::function<void()> work) : work_(std::move(work)) {}

  /// Only the first call does the work.
  void execute() {
    if (has_begun_.exchange(true)) return;
    work_();
    is_done = true;
  }

  std::atomic<bool> is_done = false;

 private:
  std::function<void()> work_;
  std::atomic<bool> has_begun_ = false;
};

class JobSystem {
 public:
  virtual ~JobSystem() = default;
  virtual int max_concurrency() const = 0;
  virtual void queue_job(std::shared_ptr<Job> job) = 0;

  /// Returns how many bodies it moved.
  int update() {
    std::atomic<int> moved = 0;
    for (int batch = 0; batch < max_concurrency(); ++batch) {
      add([&] { add([&] { ++moved; }); });
    }
    while (const std::shared_ptr<Job> job = next_at_barrier()) {
      for (job->execute(); !job->is_done;) std::this_thread::yield();
    }
    return moved;
  }

 private:
  void add(std::function<void()> work) {
    const auto job = std::make_shared<Job>(std::move(work));
    queue_job(job);
    const std::scoped_lock lock(mutex_);
    barrier_.push_back(job);
  }

  std::shared_ptr<Job> next_at_barrier() {
    const std::scoped_lock lock(mutex_);
    if (barrier_.empty()) return nullptr;
    std::shared_ptr<Job> job = std::move(barrier_.back());
    barrier_.pop_back();
    return job;
  }

  std::mutex mutex_;
  std::vector<std::shared_ptr<Job>> barrier_;
};

}  // namespace solid

/// Like cesium-native: it starts tasks from any thread, and never asks about them again.
namespace globe {

class TaskProcessor {
 public:
  virtual ~TaskProcessor() = default;
  virtual void start_task(std::function<void()> task) = 0;
};

/// Loads a tile, whose task starts those of its four children.
inline void load(TaskProcessor& processor, int levels, std::atomic<int>& loaded) {
  processor.start_task([&processor, levels, &loaded] {
    for (int child = 0; child < 4 && levels > 1; ++child) load(processor, levels - 1, loaded);
    ++loaded;
  });
}

}  // namespace globe
