#pragma once

#include <atomic>
#include <cstddef>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

#include "offstage/detail/job_record.hpp"

namespace offstage::detail {

class WaitingJobs;

/// What a job of `T` contributes to a tuple or a vector.
template <class T>
using ValueOf = std::conditional_t<std::is_void_v<T>, std::monostate, T>;

/// Of a job that has succeeded.
template <class T>
ValueOf<T> take_value(JobRecord& job) {
  if constexpr (std::is_void_v<T>) {
    return {};
  } else {
    return std::move(*static_cast<T*>(job.room()));
  }
}

/// The values of several jobs, as they come. Different threads may take different ones.
template <class... T>
class Gathered {
 public:
  void take(std::size_t index, JobRecord& job) {
    take(index, job, std::index_sequence_for<T...>());
  }

  /// Once all have been taken.
  template <class F>
  auto apply(F& function) {
    return std::apply([&](auto&... value) { return function(std::move(*value)...); }, values_);
  }

 private:
  template <std::size_t... I>
  void take(std::size_t index, JobRecord& job, std::index_sequence<I...> /*all*/) {
    ((I == index ? void(std::get<I>(values_).emplace(take_value<T>(job))) : void()), ...);
  }

  std::tuple<std::optional<ValueOf<T>>...> values_;
};

/// Builds a job's request from other jobs' values, on whichever thread finishes the last of them.
class Join {
 public:
  virtual ~Join() = default;
  virtual void take_input(std::size_t index, JobRecord& input) = 0;
  /// Throws what the user's function throws.
  virtual void build_request(JobRecord& job) = 0;

  std::atomic<std::size_t> missing = 0;
  /// Whoever exchanges it for null holds the job, and must tell `list` when done with it.
  std::atomic<JobRecord*> waiting = nullptr;
  WaitingJobs* list = nullptr;
};

template <class Request, class F, class... T>
class JoinInto final : public Join {
 public:
  explicit JoinInto(F make_request) : make_request_(std::move(make_request)) {}
  void take_input(std::size_t index, JobRecord& input) override { inputs_.take(index, input); }
  void build_request(JobRecord& job) override {
    ::new (job.room()) Request(inputs_.apply(make_request_));
    job.holds = Holds::request;
  }

 private:
  F make_request_;
  Gathered<T...> inputs_;
};

}  // namespace offstage::detail
