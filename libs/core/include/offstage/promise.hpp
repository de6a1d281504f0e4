#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <utility>

#include "offstage/detail/relay.hpp"
#include "offstage/job.hpp"

namespace offstage {
namespace detail {

struct PromiseState;

/// A Promise, whatever its type. See there.
class PromiseBase {
 public:
  PromiseBase(PromiseBase&&) noexcept = default;
  PromiseBase& operator=(PromiseBase&& other) noexcept;
  ~PromiseBase();

  /// True once nobody wants the result.
  bool canceled() const;
  /// What the job's `reprioritize` last set, or else 0.
  int priority() const;
  void progress(std::uint64_t done, std::uint64_t total);

 protected:
  PromiseBase(const Inbox& inbox, const TaskInfo& result, JobHandle& job);
  void fulfil(const std::function<void(JobRecord&)>& fill);
  void fail(Error error);

 private:
  std::shared_ptr<PromiseState> state_;
};

}  // namespace detail

/// The working end of a Job that no pool runs, for a source of your own. Make it on the inbox's
/// thread; after that, any thread may use it. Dropping it unsettled fails the job as `unavailable`.
template <class T>
class Promise : public detail::PromiseBase {
 public:
  /// `job` becomes the other end.
  Promise(const Inbox& inbox, Job<T>& job)
      : PromiseBase(inbox, detail::result_info<T>, detail::JobAccess::handle(job)) {}

  /// Does nothing the second time, or if the job has been cancelled.
  void settle(Result<T> result) {
    if (!result) return fail(std::move(result.error()));
    fulfil([&](detail::JobRecord& job) { job.slot().fill(std::move(result)); });
  }
};

}  // namespace offstage
