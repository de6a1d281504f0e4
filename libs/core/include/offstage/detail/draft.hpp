#pragma once

#include <utility>

#include "offstage/detail/job_record.hpp"
#include "offstage/job.hpp"
#include "offstage/label.hpp"

namespace offstage::detail {

/// A job that has not been submitted yet. If filling it in throws, the handle frees it.
using Draft = JobHandle;

/// A draft that any thread may make. It has no home yet.
Draft foreign_draft(const TaskInfo& task, Label label = {});

template <class Request>
Draft with_request(Draft draft, Request&& request) {
  ::new (draft->room()) std::decay_t<Request>(std::forward<Request>(request));
  draft->holds = Holds::request;
  return draft;
}

}  // namespace offstage::detail
