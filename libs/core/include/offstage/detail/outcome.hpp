#pragma once

// A coroutine of a `Job<void>` cannot return a failure. One of a `Job<Done>` can.

#include <memory>
#include <utility>
#include <variant>

#include "offstage/coroutine.hpp"

namespace offstage::detail {

using Done = std::monostate;

/// Passes on how its child ended.
class OutcomeRelay final : public Relay {
  void on_child(JobRecord& parent, JobRecord& child, std::size_t /*index*/) override {
    settle_relay(parent, take_result<Done>(child).transform([](Done) {}));
  }
};

template <class T>
JobHandle relay_job(const Inbox& inbox) {
  return make_relay_job(inbox_of(inbox), result_info<T>, std::make_unique<OutcomeRelay>());
}

inline Job<void> without_value(const Inbox& inbox, Job<Done> job) {
  JobHandle parent = relay_job<void>(inbox);
  adopt(*parent, release_handle(job), 0);
  return JobAccess::wrap<void>(std::move(parent));
}

}  // namespace offstage::detail
