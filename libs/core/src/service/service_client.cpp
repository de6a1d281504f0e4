#include <limits>

#include "offstage/detail/erased.hpp"
#include "offstage/service.hpp"
#include "pool/pool_core.hpp"

namespace offstage::detail {

// A service is a pool of one worker, which is sent every request at once and is never replaced.
Pool PoolAccess::make_service(const Workers& worker, PoolOptions options) {
  options.workers = 1;
  options.send_ahead = std::numeric_limits<int>::max();
  return Pool(start_pool(worker, std::move(options), rules_for_a_service));
}

void PoolAccess::interrupt(Pool& service) { core(service).interrupt(); }

void PoolAccess::subscribe(Pool& service, const TaskInfo& event,
                           std::function<void(void* event)> callback) {
  core(service).service_link().subscribe(event, std::move(callback));
}

ServiceClient::ServiceClient(const Workers& worker, ServiceOptions options)
    : pool_(PoolAccess::make_service(worker, {.inbox = options.inbox,
                                              .wake = std::move(options.wake),
                                              .clock = std::move(options.clock),
                                              .log = std::move(options.log),
                                              .trace = options.trace,
                                              .shared_cache_bytes = options.shared_cache_bytes,
                                              .start_limit = options.start_limit})) {}

void ServiceClient::interrupt() { PoolAccess::interrupt(pool_); }

bool ServiceClient::available() const { return pool_.available(); }

Draft ServiceClient::draft(const TaskInfo& request) { return PoolAccess::draft(pool_, request); }

JobHandle ServiceClient::enqueue(Draft draft, const RequestOptions& options) {
  return PoolAccess::enqueue(pool_, std::move(draft),
                             {.deadline = options.deadline, .key = options.key});
}

void ServiceClient::subscribe(const TaskInfo& event, std::function<void(void* event)> callback) {
  PoolAccess::subscribe(pool_, event, std::move(callback));
}

}  // namespace offstage::detail
