#pragma once

#include <utility>

#include "offstage/detail/outcome.hpp"

namespace offstage::gpu::detail {

using offstage::detail::Done;
using offstage::detail::relay_job;
using offstage::detail::without_value;

template <class T>
Job<T> settled_job(const Inbox& inbox, Result<T> result) {
  auto job = relay_job<T>(inbox);
  settle_relay(*job, std::move(result));
  return offstage::detail::JobAccess::wrap<T>(std::move(job));
}

/// The result of `second`, unless `first` fails.
template <class T>
Job<T> unless_failed(const Inbox& /*inbox*/, Job<void> first, Job<T> second) {
  if (const auto outcome = co_await first; !outcome) co_return std::unexpected(outcome.error());
  co_return co_await second;
}

inline Job<void> both(const Inbox& inbox, Job<void> first, Job<void> second) {
  const auto with_value = [](const Inbox& /*inbox*/, Job<void> job) -> Job<Done> {
    co_return (co_await job).transform([] { return Done(); });
  };
  return without_value(
      inbox, unless_failed(inbox, std::move(first), with_value(inbox, std::move(second))));
}

}  // namespace offstage::gpu::detail
