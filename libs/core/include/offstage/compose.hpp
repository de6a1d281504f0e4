#pragma once

// Jobs made of jobs. Each takes over its parts' results and fails with the first of them to fail.
// Cancelling or reprioritising it reaches every part, and all parts must share one inbox. Where a
// part is a `Job<void>`, its value is a `std::monostate`.

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "offstage/detail/join.hpp"
#include "offstage/detail/relay.hpp"
#include "offstage/pool.hpp"

namespace offstage {
namespace detail {

/// Waits for every child. `Values` takes their values and makes the result.
template <class Values>
class AllOf final : public Relay {
 public:
  explicit AllOf(std::size_t count) : values_(count), count_(count) {}

  void on_child(JobRecord& parent, JobRecord& child, std::size_t index) override {
    if (!succeeded(child)) return fail_relay(parent, take_error(child));
    values_.take(index, child);
    if (++done_ < count_) return relay_progress(parent, {done_, count_});
    settle_relay(parent, Result<typename Values::Whole>(values_.whole()));
  }

 private:
  Values values_;
  std::size_t count_;
  std::size_t done_ = 0;
};

template <class... T>
struct TupleOfValues : Gathered<T...> {
  using Whole = std::tuple<ValueOf<T>...>;
  explicit TupleOfValues(std::size_t /*count*/) {}
  Whole whole() {
    const auto pack = [](ValueOf<T>... values) { return Whole(std::move(values)...); };
    return this->apply(pack);
  }
};

template <class T>
struct VectorOfValues {
  using Whole = std::vector<ValueOf<T>>;
  explicit VectorOfValues(std::size_t count) : values(count) {}
  void take(std::size_t index, JobRecord& job) { values[index].emplace(take_value<T>(job)); }
  Whole whole() {
    Whole all;
    all.reserve(values.size());
    for (auto& value : values) all.push_back(std::move(*value));
    return all;
  }
  std::vector<std::optional<ValueOf<T>>> values;
};

template <class Values>
Job<typename Values::Whole> all_of(InboxCore& inbox, std::span<JobHandle> parts) {
  using Whole = Values::Whole;
  JobHandle parent =
      make_relay_job(inbox, result_info<Whole>, std::make_unique<AllOf<Values>>(parts.size()));
  for (std::size_t i = 0; i < parts.size(); ++i) adopt(*parent, std::move(parts[i]), i);
  if (parts.empty()) settle_relay(*parent, Result<Whole>(Values(0).whole()));
  return JobAccess::wrap<Whole>(std::move(parent));
}

/// A lambda with the values that it is to be called with.
template <class F, class... Values>
struct Applied {
  decltype(auto) operator()(Context& context) {
    const auto call = [&](Values&... each) -> decltype(auto) {
      if constexpr (std::is_invocable_v<F&, Values...>) {
        return work(std::move(each)...);
      } else {
        return work(std::move(each)..., context);
      }
    };
    return std::apply(call, values);
  }

  F work;
  std::tuple<Values...> values;
};

JobHandle enqueue_after(Pool& pool, const TaskInfo& task, const std::shared_ptr<Join>& join,
                        std::span<JobHandle> inputs, const JobOptions& options);

}  // namespace detail

/// All the values, in the order given. Its progress counts the parts that have finished.
template <class First, class... Rest>
auto when_all(Job<First> first, Job<Rest>... rest) {
  std::array parts{detail::release_handle(first), detail::release_handle(rest)...};
  return detail::all_of<detail::TupleOfValues<First, Rest...>>(detail::inbox_of(*parts[0]), parts);
}

/// The same for any number of jobs. With none, only `inbox` can say where the result goes.
template <class T>
Job<std::vector<detail::ValueOf<T>>> when_all(const Inbox& inbox, std::vector<Job<T>> jobs) {
  std::vector<detail::JobHandle> parts;
  parts.reserve(jobs.size());
  for (Job<T>& job : jobs) parts.push_back(detail::release_handle(job));
  return detail::all_of<detail::VectorOfValues<T>>(detail::inbox_of(inbox), parts);
}

/// Jobs whose values another job is to start from.
///
///     after(std::move(height), std::move(cover)).submit<Mesh>(pool, [](Heights h, Cover c) {
///       return Mesh::Request{std::move(h.values), std::move(c.values)};
///     });
template <class... Inputs>
class [[nodiscard]] After {
 public:
  explicit After(Job<Inputs>... inputs) : inputs_{detail::release_handle(inputs)...} {}

  /// Queues the task when the last input finishes. For inputs from pools and services that happens
  /// without the owner, so `make_request` may run on any thread, and should be brief. Other inputs
  /// count as finished when a pump delivers them. The job is never refused as `queue_full`.
  template <Task T, class F>
  Job<typename T::Response> submit(Pool& pool, F make_request, const JobOptions& options = {},
                                   const detail::AwaitGuard<F>& /*guard*/ = {}) && {
    return enqueue<typename T::Request, typename T::Response>(pool, detail::task_info<T>,
                                                              std::move(make_request), options);
  }

  /// The same for a lambda, which a worker calls with the inputs' values, and with its `Context&`
  /// after those if it takes one.
  template <class F>
  auto submit(Pool& pool, F work, const JobOptions& options = {},
              const detail::AwaitGuard<F>& /*guard*/ = {}) && {
    static_assert(std::is_invocable_v<F&, detail::ValueOf<Inputs>...> ||
                      std::is_invocable_v<F&, detail::ValueOf<Inputs>..., Context&>,
                  "the lambda must take each input's value, which is a std::monostate for a "
                  "Job<void>, and may then take a Context&");
    using Applied = detail::Applied<F, detail::ValueOf<Inputs>...>;
    auto bind = [work = std::move(work)](detail::ValueOf<Inputs>... values) mutable {
      return Applied{std::move(work), std::tuple<detail::ValueOf<Inputs>...>(std::move(values)...)};
    };
    return enqueue<Applied, detail::LambdaValue<Applied>>(pool, detail::lambda_info<Applied>,
                                                          std::move(bind), options);
  }

 private:
  template <class Request, class Response, class F>
  Job<Response> enqueue(Pool& pool, const detail::TaskInfo& task, F make_request,
                        const JobOptions& options) {
    const auto join =
        std::make_shared<detail::JoinInto<Request, F, Inputs...>>(std::move(make_request));
    return detail::JobAccess::wrap<Response>(
        detail::enqueue_after(pool, task, join, inputs_, options));
  }

  std::array<detail::JobHandle, sizeof...(Inputs)> inputs_;
};

template <class First, class... Rest>
After<First, Rest...> after(Job<First> first, Job<Rest>... rest) {
  return After<First, Rest...>(std::move(first), std::move(rest)...);
}

/// Cuts 0 to `count` into ranges of `chunk` (the last may be shorter), calls `submit(begin, end)`
/// for each at once, and gives the values of the jobs that it returns, in order.
///
///     map_chunks(pool.inbox(), rows, 64, [&](std::size_t begin, std::size_t end) {
///       return pool.submit<Shade>({scene, begin, end});
///     });
template <class F>
auto map_chunks(const Inbox& inbox, std::size_t count, std::size_t chunk, F submit,
                const detail::AwaitGuard<F>& /*guard*/ = {}) {
  if (chunk == 0) detail::misuse("map_chunks needs a chunk of 1 or more");
  std::vector<decltype(submit(count, count))> jobs;
  for (std::size_t begin = 0, end = 0; begin < count; begin = end) {
    end = begin + std::min(chunk, count - begin);
    jobs.push_back(submit(begin, end));
  }
  return when_all(inbox, std::move(jobs));
}

}  // namespace offstage
