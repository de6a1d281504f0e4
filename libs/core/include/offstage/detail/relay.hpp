#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "offstage/detail/describe_task.hpp"
#include "offstage/detail/job_handle.hpp"
#include "offstage/inbox.hpp"
#include "offstage/progress.hpp"

// Jobs that are made of other jobs. All of this is for the owning thread.

namespace offstage::detail {

/// The logic of one such job. It is destroyed when the job settles.
class Relay {
 public:
  virtual ~Relay() = default;
  /// `child` has settled, and `parent` has not. What this throws fails the parent.
  virtual void on_child(JobRecord& parent, JobRecord& child, std::size_t index) = 0;

  /// Those that were cancelled along with this while it was running, to be destroyed after it.
  std::vector<std::shared_ptr<Relay>> outlived_by;
};

/// Room for a result, and no work.
template <class T>
inline constexpr TaskInfo result_info = describe_run<void, T>("job", nullptr);

JobHandle make_relay_job(InboxCore& inbox, const TaskInfo& result, std::unique_ptr<Relay> relay);
InboxCore& inbox_of(const JobRecord& job);
InboxCore& inbox_of(const Inbox& inbox);

/// Takes the child's result for the parent, which hands on `cancel` and `reprioritize`. If the
/// child's callbacks are dropped, by its Scope or its pool's destructor, so are the parent's.
void adopt(JobRecord& parent, JobHandle child, std::size_t index);
/// `adopt`, in place of all earlier children. The child's progress becomes the parent's, unless
/// it is already being watched.
void follow(JobRecord& parent, JobHandle child);
void relay_progress(JobRecord& parent, Progress progress);

/// These settle a parent, and do nothing if it already has.
void fail_relay(JobRecord& parent, Error error);
void complete_relay(JobRecord& parent);
template <class T>
void settle_relay(JobRecord& parent, Result<T>&& result) {
  if (!result) return fail_relay(parent, std::move(result.error()));
  if (parent.returned()) return;
  parent.slot().fill(std::move(result));
  complete_relay(parent);
}

/// What a function makes of a job's value, which is nothing for a `Job<void>`.
template <class T, class F>
struct ResultOfCall : std::invoke_result<F&, T> {};
template <class F>
struct ResultOfCall<void, F> : std::invoke_result<F&> {};
template <class T, class F>
using Transformed = Returned<std::decay_t<typename ResultOfCall<T, F>::type>>::Value;

template <class T, class F>
class Transformer final : public Relay {
 public:
  explicit Transformer(F function) : function_(std::move(function)) {}

  void on_child(JobRecord& parent, JobRecord& child, std::size_t /*index*/) override {
    if (!succeeded(child)) return fail_relay(parent, take_error(child));
    if constexpr (std::is_void_v<typename ResultOfCall<T, F>::type>) {
      call(child);
      settle_relay(parent, Result<void>());
    } else {
      settle_relay(parent, Result<Transformed<T, F>>(call(child)));
    }
  }

 private:
  decltype(auto) call(JobRecord& child) {
    if constexpr (std::is_void_v<T>) {
      return function_();
    } else {
      return std::invoke(function_, std::move(*static_cast<T*>(child.room())));
    }
  }

  F function_;
};

}  // namespace offstage::detail
