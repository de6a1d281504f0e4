#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>

#include "offstage/detail/await_guard.hpp"
#include "offstage/detail/job_handle.hpp"
#include "offstage/detail/relay.hpp"
#include "offstage/progress.hpp"
#include "offstage/result.hpp"

namespace offstage {

/// Counts up from 1 in each pool, and is never reused.
using JobId = std::uint64_t;

namespace detail {

void watch_progress(JobRecord& job, std::function<void(Progress)> callback);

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

struct JobAccess;

}  // namespace detail

/// What is left of a Job once `then` has its result. It converts to a Job, for keeping.
template <class T>
class JobControl {
 public:
  using value_type = T;

  explicit operator bool() const noexcept { return handle_.get() != nullptr; }
  JobId id() const noexcept { return *this ? handle_->id : 0; }

  /// True once the outcome is final. Results arrive during `pump`, so pump between polls.
  bool settled() const noexcept { return *this && handle_->settled(); }

  /// Makes `canceled` the outcome, unless the job has settled. A queued job settles at once. A
  /// running one is asked to stop, and settles when its worker lets go. Never waits for a task.
  void cancel() {
    if (*this) detail::cancel(*handle_);
  }

  /// Moves a queued job behind those that already have this priority. A running task of Steps gives
  /// way to what is now more urgent.
  void reprioritize(int priority) {
    if (*this) detail::reprioritize(*handle_, priority);
  }

  /// See `Job::on_progress`.
  template <class F = std::function<void(Progress)>>
  JobControl& on_progress(F callback, const detail::AwaitGuard<F>& /*guard*/ = {}) & {
    return watch(std::move(callback)), *this;
  }
  template <class F = std::function<void(Progress)>>
  JobControl on_progress(F callback, const detail::AwaitGuard<F>& /*guard*/ = {}) && {
    return watch(std::move(callback)), std::move(*this);
  }

  template <class F>
  void then(F&& /*callback*/) {
    static_assert(sizeof(F) == 0,
                  "a job has one result, and an earlier `then` has taken it. To chain steps, "
                  "write job.transform(first).then(second)");
  }

 protected:
  template <class F>
  void watch(F callback) {
    if constexpr (std::is_same_v<F, std::function<void(Progress)>> || std::is_null_pointer_v<F>) {
      detail::watch_progress(*handle_, std::move(callback));
    } else {
      detail::watch_progress(*handle_, detail::keep_beside(*handle_, std::move(callback)));
    }
  }

  friend detail::JobAccess;
  detail::JobHandle handle_;
};

/// A handle to work that settles exactly once, with a `Result<T>`. Take that result once, by
/// `then`, `transform`, `get` or `co_await`. Dropping the handle lets the job go on. Only the
/// owning thread may use it, but any thread may move or drop it. It may outlive its pool.
template <class T>
class Job : public JobControl<T> {
 public:
  /// An empty handle: `cancel` and `reprioritize` do nothing, and it has no result to take.
  Job() = default;
  Job(JobControl<T>&& taken) noexcept : JobControl<T>(std::move(taken)) {}

  /// `callback` gets the result during a later `pump`, even if the job has already settled.
  template <std::invocable<Result<T>> F>
  JobControl<T>& then(F&& callback) & {
    detail::claim(*this->handle_);
    detail::store_callback<T>(*this->handle_, std::forward<F>(callback));
    detail::callback_was_set(*this->handle_);
    return *this;
  }
  template <std::invocable<Result<T>> F>
  JobControl<T> then(F&& callback) && {
    return std::move(then(std::forward<F>(callback)));
  }

  /// A job for what `function` makes of this one's value. That runs on the owning thread, in `pump`
  /// or in a blocking `get`, and may return a `Result`. A failure skips it. The new job passes
  /// `cancel` and `reprioritize` to this one, and reports its progress.
  template <class F>
  Job<detail::Transformed<T, F>> transform(F function, const detail::AwaitGuard<F>& /*guard*/ = {});

  /// `callback` gets the task's latest report during `pump`, until the job is cancelled or settles.
  template <class F = std::function<void(Progress)>>
  Job& on_progress(F callback, const detail::AwaitGuard<F>& /*guard*/ = {}) & {
    return this->watch(std::move(callback)), *this;
  }
  template <class F = std::function<void(Progress)>>
  Job on_progress(F callback, const detail::AwaitGuard<F>& /*guard*/ = {}) && {
    return this->watch(std::move(callback)), std::move(*this);
  }

  /// Blocks until the job settles: for batch programs, not for a frame. It runs no callback.
  Result<T> get() {
    detail::claim(*this->handle_);
    detail::wait_until_settled(*this->handle_);
    return detail::take_result<T>(*this->handle_);
  }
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
  static JobHandle& handle(JobControl<T>& job) {
    return job.handle_;
  }
};

template <class T>
JobHandle release_handle(Job<T>& job) {
  return std::move(JobAccess::handle(job));
}

}  // namespace detail

template <class T>
template <class F>
Job<detail::Transformed<T, F>> Job<T>::transform(F function,
                                                 const detail::AwaitGuard<F>& /*guard*/) {
  using Made = detail::Transformed<T, F>;
  detail::JobRecord& part = *this->handle_;
  detail::JobHandle whole =
      detail::make_relay_job(detail::inbox_of(part), detail::result_info<Made>,
                             std::make_unique<detail::Transformer<T, F>>(std::move(function)));
  detail::follow(*whole, detail::share(part));
  return detail::JobAccess::wrap<Made>(std::move(whole));
}

/// A job that has already settled, for an answer that is at hand. Its `then` still waits for
/// `pump`.
template <class T>
Job<T> ready_job(const Inbox& inbox, Result<T> result) {
  detail::JobHandle job =
      detail::make_relay_job(detail::inbox_of(inbox), detail::result_info<T>, nullptr);
  detail::settle_relay(*job, std::move(result));
  return detail::JobAccess::wrap<T>(std::move(job));
}
template <class T>
  requires(!std::is_same_v<T, Unexpected>)
Job<T> ready_job(const Inbox& inbox, T value) {
  return ready_job<T>(inbox, Result<T>(std::move(value)));
}
template <class T = void>
Job<T> ready_job(const Inbox& inbox) {
  return ready_job(inbox, Result<T>());
}

}  // namespace offstage
