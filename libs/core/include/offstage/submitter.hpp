#pragma once

#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>

#include "offstage/detail/draft.hpp"
#include "offstage/options.hpp"
#include "offstage/task.hpp"

namespace offstage {
namespace detail {

struct Gate;

}  // namespace detail

/// Submits to a pool from any thread. Copy it freely; it may outlive the pool.
class Submitter {
 public:
  /// `callback` gets the result on the pool's owning thread, during `pump`. If the job is refused
  /// (`queue_full` or `terminated`), that is returned and `callback` is not called.
  template <Task T, std::invocable<Result<typename T::Response>> F>
  Result<JobId> submit(T::Request request, F callback, const JobOptions& options = {}) {
    return send<typename T::Response>(detail::task_info<T>, std::move(request), std::move(callback),
                                      options);
  }

  template <detail::Lambda Work, std::invocable<Result<detail::LambdaValue<Work>>> F>
  Result<JobId> submit(Work work, F callback, const JobOptions& options = {}) {
    return send<detail::LambdaValue<Work>>(detail::lambda_info<Work>, std::move(work),
                                           std::move(callback), options);
  }

 private:
  friend class Pool;
  explicit Submitter(std::shared_ptr<detail::Gate> gate) : gate_(std::move(gate)) {}

  template <class T, class Request, class F>
  Result<JobId> send(const detail::TaskInfo& task, Request request, F callback,
                     const JobOptions& options) {
    detail::Draft job = detail::with_request(detail::foreign_draft(task), std::move(request));
    // Boxed, since the inbox's blocks are for the owning thread.
    detail::store_callback<T>(*job, [boxed = std::make_unique<F>(std::move(callback))](
                                        Result<T> result) { (*boxed)(std::move(result)); });
    return enqueue(std::move(job), options);
  }

  Result<JobId> enqueue(detail::Draft draft, const JobOptions& options);

  std::shared_ptr<detail::Gate> gate_;
};

}  // namespace offstage
