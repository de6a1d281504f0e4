#pragma once

#include <memory>
#include <utility>
#include <variant>

#include "offstage/coroutine.hpp"

namespace offstage::gpu::detail {

/// The value of a coroutine that has none, but may return a failure.
using Done = std::monostate;

/// Passes on how its child ended.
class Outcome final : public offstage::detail::Relay {
  using JobRecord = offstage::detail::JobRecord;
  void on_child(JobRecord& parent, JobRecord& child, std::size_t /*index*/) override {
    settle_relay(parent, offstage::detail::take_result<Done>(child).transform([](Done) {}));
  }
};

template <class T>
offstage::detail::JobHandle relay_job(const Inbox& inbox) {
  namespace core = offstage::detail;
  return make_relay_job(core::inbox_of(inbox), core::result_info<T>, std::make_unique<Outcome>());
}

inline Job<void> without_value(const Inbox& inbox, Job<Done> job) {
  auto parent = relay_job<void>(inbox);
  adopt(*parent, offstage::detail::release_handle(job), 0);
  return offstage::detail::JobAccess::wrap<void>(std::move(parent));
}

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
