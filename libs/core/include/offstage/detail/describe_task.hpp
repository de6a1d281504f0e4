#pragma once

#include <algorithm>
#include <memory>
#include <type_traits>
#include <utility>

#include "offstage/detail/task_info.hpp"
#include "offstage/detail/type_of.hpp"
#include "offstage/steps.hpp"

namespace offstage::detail {

/// The value inside whatever a task's `run` returns.
template <class T>
struct Returned {
  using Value = T;
};
template <class T>
struct Returned<Result<T>> : Returned<T> {};
template <class T>
struct Returned<Steps<T>> : Returned<T> {};

template <class T>
inline constexpr bool is_steps = false;
template <class T>
inline constexpr bool is_steps<Steps<T>> = true;

template <class T>
constexpr std::size_t slot_size_of() {
  if constexpr (std::is_void_v<T>) {
    return 0;
  } else {
    static_assert(alignof(T) <= slot_alignment, "a job's values may be aligned to 64 at most");
    return std::is_empty_v<T> ? 0 : sizeof(T);
  }
}

/// A value that stays in this process.
template <class T>
constexpr ValueInfo describe_local() {
  if constexpr (std::is_void_v<T> || std::is_trivially_destructible_v<T>) {
    return {};
  } else {
    return {.destroy = [](void* value) { std::destroy_at(static_cast<T*>(value)); }};
  }
}

template <class T>
constexpr ValueInfo describe_encodable() {
  return {.destroy = describe_local<T>().destroy,
          .construct = [](void* room) { std::construct_at(static_cast<T*>(room)); },
          .type = &type_of<T>};
}

/// Ends `run` with what `call` returns, or hands it the steps that `call` returns.
template <class Response, class Call>
void start_run(Run& run, Call call) {
  using Returns = decltype(call());
  if constexpr (is_steps<Returns>) {
    run.steps = StepAccess::release(call());
  } else if constexpr (std::is_void_v<Returns>) {
    call();
    run.end(Result<void>());
  } else {
    run.end(Result<Response>(call()));
  }
}

template <class Request, class Response>
constexpr TaskInfo describe_run(std::string_view name, void (*start)(Run&)) {
  return {
      .name = name,
      .slot_size = std::max(slot_size_of<Request>(), slot_size_of<Response>()),
      .request = describe_local<Request>(),
      .response = describe_local<Response>(),
      .start = start,
      .finish_steps = [](Run& run) { run.end(StepAccess::result_of<Steps<Response>>(run.steps)); }};
}

template <class Request>
Request&& request_of(Run& run) {
  return std::move(*static_cast<Request*>(run.slot.room));
}

/// `T` has a task's name, version and types; `start` runs it.
template <class T>
constexpr TaskInfo describe_named(void (*start)(Run&), bool has_steps = false) {
  using Request = T::Request;
  static_assert(!std::string_view(T::name).empty(), "a task needs a name");
  static_assert(T::version >= 1, "a task's version starts at 1");
  TaskInfo info = describe_run<Request, typename T::Response>(T::name, start);
  info.version = T::version;
  info.has_steps = has_steps;
  info.request = describe_encodable<Request>();
  info.response = describe_encodable<typename T::Response>();
  info.construct_example = info.request.construct;
  if constexpr (requires { T::example(); }) {
    info.construct_example = [](void* room) { ::new (room) Request(T::example()); };
  }
  return info;
}

template <class T>
void start_task(Run& run) {
  start_run<typename T::Response>(
      run, [&] { return T::run(request_of<typename T::Request>(run), run.context); });
}

template <class T>
inline constexpr TaskInfo task_info = describe_named<T>(
    &start_task<T>,
    is_steps<decltype(T::run(std::declval<typename T::Request>(), std::declval<Context&>()))>);

template <class F>
concept Lambda = std::is_invocable_v<F&> || std::is_invocable_v<F&, Context&>;

template <Lambda F>
decltype(auto) call_lambda(F& lambda, Context& context) {
  if constexpr (std::is_invocable_v<F&, Context&>) {
    return lambda(context);
  } else {
    return lambda();
  }
}

template <class F>
using LambdaValue = Returned<
    std::decay_t<decltype(call_lambda(std::declval<F&>(), std::declval<Context&>()))>>::Value;

template <class F>
void start_lambda(Run& run) {
  start_run<LambdaValue<F>>(
      run, [&] { return call_lambda(*static_cast<F*>(run.slot.room), run.context); });
}

template <class F>
inline constexpr TaskInfo lambda_info = describe_run<F, LambdaValue<F>>("lambda", &start_lambda<F>);

template <class F>
inline constexpr TaskInfo posted_info = [] {
  TaskInfo info = lambda_info<F>;
  info.is_posted = true;
  return info;
}();

}  // namespace offstage::detail
