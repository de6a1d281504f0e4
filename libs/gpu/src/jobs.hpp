#pragma once

#include <type_traits>

#include "offstage/coroutine.hpp"

namespace offstage::gpu::detail {

/// The result of `second`, unless `first` fails.
template <class T>
Job<T> unless_failed(const Inbox& /*inbox*/, Job<void> first, Job<T> second) {
  co_await co_await first;
  if constexpr (std::is_void_v<T>) {
    co_await co_await second;
  } else {
    co_return co_await second;
  }
}

}  // namespace offstage::gpu::detail
