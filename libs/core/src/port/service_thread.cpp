// A thread that runs a service.

#include <optional>

#include "port/job_values.hpp"
#include "port/worker_thread.hpp"
#include "service/runner.hpp"
#include "service/service_link.hpp"

namespace offstage::detail {
namespace {

class ServiceThread final : public WorkerThread {
 public:
  using WorkerThread::WorkerThread;

  void on_stop() override {
    stops_pending_.store(true);
    signal->wake();
  }

 private:
  /// A request that has not been encoded. Its values are a base, so that they outlive the run.
  class TypedJob final : public JobValues, public RunnerJob {
   public:
    TypedJob(ServiceThread& worker, Runner& runner, JobRecord& job, const TaskInfo& handler)
        : JobValues(job, handler),
          RunnerJob(runner, job.id, slot(), handler),
          worker_(worker),
          job_(job) {}

   private:
    bool told_to_stop() override { return worker_.resources.scheduler.must_stop(job_); }
    bool advance(Run& run, Waker* waker) override {
      worker_.call_hook(worker_.plan->options.on_job_begin, job_);
      const bool has_ended = run.advance(waker);
      worker_.call_hook(worker_.plan->options.on_job_end, job_);
      return has_ended;
    }
    void report(Progress progress) override { report_progress(job_, progress); }
    void answer(Run& run, double /*duration_ms*/) override {
      worker_.finish(job_, run.error ? std::move(run.error) : return_response());
    }

    ServiceThread& worker_;
    JobRecord& job_;
  };

  void serve() override {
    const Environment environment{resources.environment.clock, resources.environment.log,
                                  signal.get()};
    std::optional<Runner> runner;
    try {
      runner.emplace(
          RegistryAccess::service(plan->registry), environment,
          [this](Draft event) { resources.link.post_event(std::move(event)); },
          resources.link.interrupted_through);
    } catch (...) {
      return fail_to_start(caught_error().message);
    }
    log_ready();
    while (!resources.scheduler.closed()) {
      if (stops_pending_.exchange(false)) runner->on_stop();
      const bool took = !runner->is_busy() && take_request(*runner);
      if (runner->step() == Polled::idle && !took) signal->sleep(runner->idle_time());
    }
  }

  bool take_request(Runner& runner) {
    const double now = resources.environment.now();
    JobRecord* const job =
        resources.scheduler.take(resources.lane, now, Scheduler::WhenIdle::sleep);
    if (job == nullptr) return false;
    resources.scheduler.begin(*job, now);
    if (auto error = admit(*job, runner)) finish(*job, std::move(error));
    return true;
  }

  std::optional<Error> admit(JobRecord& job, Runner& runner) {
    if (resources.scheduler.must_stop(job)) return error_for(Stop::canceled, job);
    const auto& handler = handler_for(job);
    if (!handler) return handler.error();
    auto typed = std::make_shared<TypedJob>(*this, runner, job, **handler);
    auto error = typed->bring_request();
    if (!error) runner.add(std::move(typed));
    return error;
  }

  void finish(JobRecord& job, std::optional<Error> error) {
    if (error) record_failure(job, std::move(*error));
    resources.scheduler.finish(resources.lane, job, resources.environment.now());
  }

  std::atomic<bool> stops_pending_ = false;
};

}  // namespace

std::unique_ptr<Worker> make_service_thread(const WorkerResources& resources,
                                            std::shared_ptr<const ThreadPlan> plan) {
  return std::make_unique<ServiceThread>(resources, std::move(plan));
}

}  // namespace offstage::detail
