#pragma once

#include <functional>

#include "offstage/pool.hpp"

namespace offstage::detail {

struct PoolAccess {
  static Draft draft(Pool& pool, const TaskInfo& task) { return pool.draft(task, {}); }
  static JobHandle enqueue(Pool& pool, Draft draft, const JobOptions& options) {
    return pool.enqueue(std::move(draft), options);
  }
  static PoolCore& core(const Pool& pool) { return *pool.core_; }
  static Pool make_service(const Workers& worker, PoolOptions options);
  // For a pool from `make_service`. See ServiceClient.
  static void interrupt(Pool& service);
  static void subscribe(Pool& service, const TaskInfo& event,
                        std::function<void(void* event)> callback);
};

/// Submits a task that was chosen at run time. `fill` writes into a value-initialised request; if
/// it fails, nothing is submitted. `done` gets the response, which lives as long as the call, and
/// the job that is returned is for cancelling.
Result<Job<void>> submit_erased(Pool& pool, const TaskInfo& task,
                                const std::function<Result<void>(void* request)>& fill,
                                std::function<void(Result<void*> response)> done,
                                const JobOptions& options = {});

}  // namespace offstage::detail
