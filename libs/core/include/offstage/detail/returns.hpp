#pragma once

#include <optional>
#include <utility>

#include "offstage/result.hpp"

namespace offstage::detail {

/// The exception being handled, as `task_failed`. It is out of line so that headers need no `try`.
Error caught_error();

/// The `co_return` half of a coroutine's promise.
template <class T>
struct Returns {
  std::optional<Result<T>> result;
  template <class U = T>
  void return_value(U&& value) {
    result.emplace(std::forward<U>(value));
  }
};

template <>
struct Returns<void> {
  std::optional<Result<void>> result;
  void return_void() { result.emplace(); }
};

}  // namespace offstage::detail
