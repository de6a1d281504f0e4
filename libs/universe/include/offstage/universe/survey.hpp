#pragma once

#include <utility>

#include "offstage/coroutine.hpp"
#include "offstage/pool.hpp"

// For tasks that a program needs even with no workers, such as its sky. Tiles are not among them.
namespace offstage::universe {

/// Submits a copy of the request. If the pool has no worker that can start, the task runs on the
/// owning thread instead. After `terminate` it does not.
template <Task T>
Job<typename T::Response> survey(Pool& pool, typename T::Request request) {
  Job<typename T::Response> job = pool.submit<T>(request);
  Result<typename T::Response> result = co_await job;
  if (result || result.error().code != ErrorCode::unavailable) co_return result;
  co_return run_inline<T>(std::move(request));
}

/// With no pool, it runs inside this call.
template <Task T>
Job<typename T::Response> survey(const Inbox& /*inbox*/, typename T::Request request) {
  co_return run_inline<T>(std::move(request));
}

}  // namespace offstage::universe
