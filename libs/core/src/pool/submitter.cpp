#include "offstage/submitter.hpp"

#include "job/settle.hpp"
#include "pool/pool_core.hpp"

namespace offstage {

Result<JobId> Submitter::enqueue(detail::Draft draft, const JobOptions& options) {
  if (!options.key.empty()) detail::misuse("only a pool's owning thread may give a job a key");
  const std::scoped_lock lock(gate_->mutex);
  if (gate_->pool != nullptr) return gate_->pool->submit_foreign(draft, options);
  return Unexpected(detail::error_for(detail::Verdict::terminated, *draft));
}

}  // namespace offstage
