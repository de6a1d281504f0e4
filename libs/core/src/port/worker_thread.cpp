#include "port/worker_thread.hpp"

#include <algorithm>
#include <stdexcept>
#include <system_error>

#include "pool/time_limits.hpp"

namespace offstage {
namespace detail {

WorkerThread::WorkerThread(const WorkerResources& its_resources,
                           std::shared_ptr<const ThreadPlan> its_plan)
    : resources(its_resources),
      plan(std::move(its_plan)),
      catalog_(plan->registry),
      cores_(plan->options.cores) {
  // A thread that starts late would inherit the cores of whichever thread woke it.
  const bool is_pinned = plan->options.pin_each && !is_for_blocking_jobs();
  if (cores_.empty() && (is_pinned || is_for_blocking_jobs())) cores_ = cores_of_this_thread();
  if (is_pinned && !cores_.empty()) cores_ = {cores_[resources.lane.index % cores_.size()]};
}

void WorkerThread::start() {
  if (!is_for_blocking_jobs()) launch();
}

void WorkerThread::wake() { is_launched_.load() ? signal->wake() : launch(); }

void WorkerThread::on_stop() { signal->wake(); }

void WorkerThread::on_reminder() {
  if (!is_launched_.load()) launch();
}

void WorkerThread::launch() {
  std::unique_lock lock(mutex_);
  if (thread_ || is_terminated_) return signal->wake();
  try {
    thread_ = start_thread(plan->options.stack_bytes, [this] { live(); });
    is_launched_.store(true);
  } catch (const std::system_error& error) {
    // Under the lock, so that no later thread can take the lane back first.
    if (!std::exchange(has_failed_, true)) fail_to_start(error.what());
    lock.unlock();
    if (error.code() != std::errc::resource_unavailable_try_again) return;
    resources.limits.remind(resources.lane, resources.environment.now() + shortage_retry_ms);
  }
}

void WorkerThread::live() {
  resources.scheduler.take_back(resources.lane);
  const ThreadOptions& options = plan->options;
  const std::string name = options.name + '-' + std::to_string(resources.lane.index);
  for (const Result<void>& set : {set_up_this_thread(name, options.priority),
                                  cores_.empty() ? Result<void>() : keep_this_thread_on(cores_)}) {
    if (!set) resources.environment.warn("thread " + name + ": " + set.error().message);
  }
  if (options.on_start) options.on_start(resources.lane.index);
  serve();
  if (options.on_end) options.on_end(resources.lane.index);
}

void WorkerThread::terminate(Milliseconds /*grace*/) {
  Thread joined_on_return;
  const std::scoped_lock lock(mutex_);
  is_terminated_ = true;
  joined_on_return = std::move(thread_);
}

void WorkerThread::log_ready() const {
  resources.environment.info(describe_ready(resources.lane.index, catalog_.names()));
}

void WorkerThread::fail_to_start(const std::string& reason) const {
  resources.environment.warn("a worker thread did not start: " + reason);
  resources.scheduler.give_up(resources.lane, "no worker could start: " + reason);
}

void WorkerThread::record_failure(JobRecord& job, Error error) const {
  if (error.code != ErrorCode::canceled && !resources.scheduler.must_stop(job)) {
    resources.environment.warn(describe_failure(name_of(job), error));
  }
  set_error(job, std::move(error));
}

namespace {

class Threads final : public WorkerFactory {
 public:
  explicit Threads(ThreadPlan plan) : plan_(std::make_shared<ThreadPlan>(std::move(plan))) {}

  std::unique_ptr<Worker> make(const WorkerResources& resources) const override {
    return (has_service() ? make_service_thread : make_task_thread)(resources, plan_);
  }
  int blocking_workers() const override {
    return has_service() ? 0 : plan_->options.blocking_threads;
  }

 private:
  bool has_service() const { return RegistryAccess::service(plan_->registry) != nullptr; }

  std::shared_ptr<const ThreadPlan> plan_;
};

}  // namespace
}  // namespace detail

Workers threads(Registry registry) { return threads(std::move(registry), {}); }

Workers threads(Registry registry, ThreadOptions options) {
  if (options.blocking_threads < 1 || options.blocking_threads > 1024) {
    throw std::invalid_argument("offstage::threads: blocking_threads must be 1 to 1024");
  }
  if (std::ranges::any_of(options.cores, [](int core) { return core < 0; })) {
    throw std::invalid_argument("offstage::threads: cores are numbered from 0");
  }
  return std::make_shared<detail::Threads>(
      detail::ThreadPlan{std::move(registry), std::move(options)});
}

}  // namespace offstage
