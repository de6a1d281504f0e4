#pragma once

#include <concepts>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "offstage/context.hpp"
#include "offstage/detail/boxed_slot.hpp"
#include "offstage/detail/describe_task.hpp"
#include "offstage/result.hpp"

namespace offstage {

/// A named, versioned, pure function over plain aggregates. `run` returns the `Response`, a
/// `Result` of it, or `Steps` of it. Raise `version` when a shape or a computed value changes.
template <class T>
concept Task = requires(T::Request request, Context& context) {
  { T::name } -> std::convertible_to<std::string_view>;
  { T::version } -> std::convertible_to<int>;
  requires std::same_as<
      typename detail::Returned<decltype(T::run(std::move(request), context))>::Value,
      typename T::Response>;
};

namespace detail {

std::optional<Error> run_to_end(Slot request);

}  // namespace detail

/// Runs a task to its end on this thread, with fresh scratch and a context that never cancels.
template <Task T>
Result<typename T::Response> run_inline(typename T::Request request) {
  detail::BoxedSlot box(detail::task_info<T>);
  const detail::Slot slot = box.slot();
  std::construct_at(static_cast<T::Request*>(slot.room), std::move(request));
  slot.holds = detail::Holds::request;
  if (auto error = detail::run_to_end(slot)) return Unexpected(std::move(*error));
  return std::move(*static_cast<T::Response*>(slot.room));
}

}  // namespace offstage
