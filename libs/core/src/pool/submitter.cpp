#include "offstage/submitter.hpp"

#include "job/settle.hpp"
#include "offstage/detail/boxed_slot.hpp"
#include "pool/pool_core.hpp"
#include "task/catalog.hpp"

namespace offstage {
namespace detail {

JobRecord& Gate::make_posted(const TaskInfo& task, Label label) {
  const BriefLock::Guard guard(lock_);
  JobRecord& job = place_job(blocks_.allocate(bytes_for(task, label)), task, label, &pool_);
  ++posted_;
  return job;
}

void Gate::retire_posted(JobRecord& job) {
  const std::size_t bytes = bytes_for(*job.task, job.has_label);
  job.slot().clear();
  const std::unique_ptr<JobExtras> extras(extras_if_any(job));
  if (extras && extras->error && job.started_at == JobRecord::never && pool_.log()) {
    pool_.log()(LogLevel::warning, describe_failure(name_of(job), *extras->error));
  }
  bool was_awaited = false;
  {
    const BriefLock::Guard guard(lock_);
    blocks_.free(&job, bytes);
    was_awaited = --posted_ == 0 && std::exchange(is_awaited_, false);
  }
  if (was_awaited) pool_.inbox().request_turn();
}

bool Gate::awaits_posted() {
  const BriefLock::Guard guard(lock_);
  return is_awaited_ = posted_ != 0;
}

}  // namespace detail

Result<JobId> Submitter::enqueue(detail::Draft draft, const JobOptions& options) {
  if (!options.key.empty()) detail::misuse("only a pool's owning thread may give a job a key");
  const detail::Gate::Pass pass(*gate_);
  if (detail::PoolCore* const pool = pass.pool()) return pool->submit_foreign(draft, options);
  return Unexpected(detail::error_for(detail::Stop::terminated, *draft));
}

bool Submitter::post(const detail::TaskInfo& task, void (*move_to)(void* room, void* from),
                     void* work, const PostOptions& options) const {
  Log log;
  if (const detail::Gate::Pass pass(*gate_); detail::PoolCore* const pool = pass.pool()) {
    if (pool->runs_lambdas()) {
      detail::JobRecord& job = gate_->make_posted(task, options.label);
      try {
        move_to(job.room(), work);
      } catch (...) {
        gate_->retire_posted(job);
        throw;
      }
      job.holds = detail::Holds::request;
      pool->post(job, options);
      return true;
    }
    log = pool->log();
  } else {
    return false;
  }
  detail::BoxedSlot box(task);
  move_to(box.slot().room, work);
  box.slot().holds = detail::Holds::request;
  const auto error = detail::run_to_end(box.slot());
  if (error && log) log(LogLevel::warning, detail::describe_failure(task.name, *error));
  return true;
}

}  // namespace offstage
