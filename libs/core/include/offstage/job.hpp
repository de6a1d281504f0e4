#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>

#include "offstage/detail/await_guard.hpp"
#include "offstage/detail/job_record.hpp"
#include "offstage/result.hpp"

namespace offstage {

/// Counts up from 1 in each pool, and is never reused.
using JobId = std::uint64_t;

struct Progress {
  std::uint64_t done = 0;
  std::uint64_t total = 0;

  bool operator==(const Progress&) const = default;
};

namespace detail {

void watch_progress(JobRecord& job, std::function<void(Progress)> callback);
[[noreturn]] void misuse(const char* what);

/// Moves the callback into the inbox's memory, where an Inbox that it holds does not keep that
/// open.
template <class F>
std::function<void(Progress)> keep_beside(JobRecord& job, F callback) {
  static_assert(alignof(F) <= slot_alignment, "a callback may be aligned to 64 at most");
  const std::shared_ptr<F> kept(::new (allocate_beside(job, sizeof(F))) F(std::move(callback)),
                                [&job](F* done) {
                                  std::destroy_at(done);
                                  free_beside(job, done, sizeof(F));
                                });
  return [kept](Progress progress) { std::invoke(*kept, progress); };
}

/// One reference to a job, whatever its type.
class JobHandle {
 public:
  JobHandle() = default;
  /// Adopts a reference.
  explicit JobHandle(JobRecord& record) : record_(&record) {}
  JobHandle(JobHandle&& other) noexcept : record_(std::exchange(other.record_, nullptr)) {}
  JobHandle& operator=(JobHandle other) noexcept {
    std::swap(record_, other.record_);
    return *this;
  }
  ~JobHandle() {
    if (record_ != nullptr) release(*record_);
  }

  /// Keeps the reference, for someone else to drop.
  void forget() noexcept { record_ = nullptr; }

  JobRecord* get() const noexcept { return record_; }
  JobRecord& operator*() const {
    if (record_ == nullptr) misuse("this Job is empty");
    return *record_;
  }
  JobRecord* operator->() const { return &**this; }

 private:
  JobRecord* record_ = nullptr;
};

struct JobAccess;

}  // namespace detail

/// A handle to work that settles exactly once, with a `Result<T>`. Take that result once, by
/// `then` or by `get`. Dropping the handle lets the job go on. Only the owning thread may use it,
/// but any thread may move or drop it. It may outlive its pool.
template <class T>
class Job {
 public:
  using value_type = T;

  /// An empty handle: `cancel` and `reprioritize` do nothing, and it has no result to take.
  Job() = default;

  explicit operator bool() const noexcept { return handle_.get() != nullptr; }
  JobId id() const noexcept { return *this ? handle_->id : 0; }

  /// True once the outcome is final. Results arrive during `pump`, so pump between polls.
  bool settled() const noexcept { return *this && handle_->settled; }

  /// Makes `canceled` the outcome, unless the job has settled. A queued job settles at once. A
  /// running one is asked to stop, and settles when its worker lets go. Never waits for a task.
  void cancel() {
    if (*this) detail::cancel(*handle_);
  }

  /// Moves a queued job behind those that already have this priority.
  void reprioritize(int priority) {
    if (*this) detail::reprioritize(*handle_, priority);
  }

  /// `callback` gets the result during a later `pump`, even if the job has already settled.
  template <std::invocable<Result<T>> F>
  Job& then(F&& callback) & {
    detail::claim(*handle_);
    detail::store_callback<T>(*handle_, std::forward<F>(callback));
    detail::callback_was_set(*handle_);
    return *this;
  }
  template <std::invocable<Result<T>> F>
  Job then(F&& callback) && {
    return std::move(then(std::forward<F>(callback)));
  }

  /// `callback` gets the task's latest report during `pump`, until the job is cancelled or settles.
  Job& on_progress(std::function<void(Progress)> callback) & {
    detail::watch_progress(*handle_, std::move(callback));
    return *this;
  }
  Job on_progress(std::function<void(Progress)> callback) && {
    return std::move(on_progress(std::move(callback)));
  }
  template <std::invocable<Progress> F>
  Job& on_progress(F callback, const detail::AwaitGuard<F>& /*guard*/ = {}) & {
    return on_progress(detail::keep_beside(*handle_, std::move(callback)));
  }
  template <std::invocable<Progress> F>
  Job on_progress(F callback, const detail::AwaitGuard<F>& /*guard*/ = {}) && {
    return std::move(on_progress(detail::keep_beside(*handle_, std::move(callback))));
  }

  /// Blocks until the job settles: for batch programs, not for a frame. It runs no callback.
  Result<T> get() {
    detail::claim(*handle_);
    detail::wait_until_settled(*handle_);
    return detail::take_result<T>(*handle_);
  }

 private:
  friend detail::JobAccess;
  detail::JobHandle handle_;
};

namespace detail {

struct JobAccess {
  template <class T>
  static Job<T> wrap(JobHandle handle) {
    Job<T> job;
    job.handle_ = std::move(handle);
    return job;
  }
  template <class T>
  static JobHandle& handle(Job<T>& job) {
    return job.handle_;
  }
};

}  // namespace detail
}  // namespace offstage
