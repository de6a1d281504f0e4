#include "offstage/submitter.hpp"

#include "job/settle.hpp"
#include "pool/pool_core.hpp"

namespace offstage {

detail::Draft Submitter::draft(const detail::TaskInfo& task) {
  void* const room = ::operator new(detail::bytes_for(task), detail::BlockPool::alignment);
  auto* job = ::new (room) detail::JobRecord(task, nullptr);
  job->foreign = true;
  return detail::Draft(*job);
}

Result<JobId> Submitter::enqueue(detail::Draft draft, const JobOptions& options) {
  const std::scoped_lock lock(gate_->mutex);
  if (gate_->pool != nullptr) return gate_->pool->submit_foreign(draft, options);
  return std::unexpected(detail::error_for(detail::Verdict::terminated, *draft));
}

}  // namespace offstage
