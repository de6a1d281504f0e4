#pragma once

#include <optional>

#include "offstage/detail/boxed_slot.hpp"
#include "offstage/detail/job_record.hpp"

namespace offstage::detail {

/// A job's request and response, as the types of the handler that runs it. Those are nearly always
/// the job's own, and then the values stay in its record. But a client may declare others with the
/// same shape on the wire, and those are converted through the codec, as on any other port.
class JobValues {
 public:
  JobValues(JobRecord& job, const TaskInfo& handler) : job_(job), handler_(handler) {
    if (&handler != job.task && !has_same_types()) box_.emplace(handler);
  }

  /// For the handler to run on.
  Slot slot() { return box_ ? box_->slot() : Slot{handler_, job_.holds, job_.room()}; }

  /// Call it before the run. It fails as `bad_payload`.
  std::optional<Error> bring_request() {
    return box_ ? convert(job_.slot(), slot(), Holds::request) : std::nullopt;
  }
  /// Call it after a run that succeeded.
  std::optional<Error> return_response() {
    return box_ ? convert(slot(), job_.slot(), Holds::response) : std::nullopt;
  }

  /// Moves the request or the response of one task to the empty slot of another of its shape.
  static std::optional<Error> convert(Slot from, Slot to, Holds which);

 private:
  bool has_same_types() const {
    return handler_.request.is_same_type(job_.task->request) &&
           handler_.response.is_same_type(job_.task->response);
  }

  JobRecord& job_;
  const TaskInfo& handler_;
  std::optional<BoxedSlot> box_;
};

}  // namespace offstage::detail
