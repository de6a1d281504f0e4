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

class Gate;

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

  /// Has a worker call `work` and forgets it: there is no result, and nobody has to pump. It queues
  /// like a job, whatever the pool's capacity, and what it throws is logged. Once warm it allocates
  /// nothing, if `work` has 888 bytes or fewer. With no threads for workers, it is called at once.
  /// False, and it is not called, if the pool has been terminated.
  template <std::invocable F>
  bool post(F work, const PostOptions& options = {}) const {
    const auto move_to = [](void* room, void* from) {
      ::new (room) F(std::move(*static_cast<F*>(from)));
    };
    return post(detail::posted_info<F>, move_to, std::addressof(work), options);
  }

 private:
  friend class Pool;
  explicit Submitter(std::shared_ptr<detail::Gate> gate) : gate_(std::move(gate)) {}

  template <class T, class Request, class F>
  Result<JobId> send(const detail::TaskInfo& task, Request request, F callback,
                     const JobOptions& options) {
    detail::Draft job =
        detail::with_request(detail::foreign_draft(task, options.label), std::move(request));
    // Boxed, since the inbox's blocks are for the owning thread.
    detail::store_callback<T>(*job, [boxed = std::make_unique<F>(std::move(callback))](
                                        Result<T> result) { (*boxed)(std::move(result)); });
    return enqueue(std::move(job), options);
  }

  Result<JobId> enqueue(detail::Draft draft, const JobOptions& options);
  bool post(const detail::TaskInfo& task, void (*move_to)(void* room, void* from), void* work,
            const PostOptions& options) const;

  std::shared_ptr<detail::Gate> gate_;
};

}  // namespace offstage
