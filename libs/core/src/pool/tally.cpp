#include "pool/tally.hpp"

#include <cmath>
#include <string>

namespace offstage {
namespace {

/// Unlike printf, it ignores the locale.
std::string with_one_decimal(double value) {
  const auto tenths = std::llround(value * 10);
  return std::to_string(tenths / 10) + '.' + std::to_string(tenths % 10);
}

}  // namespace

std::string overlay_line(const Stats& stats) {
  const std::string dot = " \xC2\xB7 ";
  return "workers  " + std::to_string(stats.workers) + 'w' + dot + std::to_string(stats.active) +
         " active" + dot + std::to_string(stats.queued) + " queued" + dot +
         std::to_string(stats.completed) + " done" + dot + "q " +
         with_one_decimal(stats.average_queue_ms) + "ms" + dot + "run " +
         with_one_decimal(stats.average_run_ms) + "ms";
}

void detail::Tally::add(const JobRecord& job) {
  const bool completed = succeeded(job);
  const bool canceled = job.verdict == Verdict::canceled || job.verdict == Verdict::terminated;
  if (std::exchange(last_task_, job.task) != job.task) last_ = &tasks_[job.task->name];
  ++(completed ? last_->completed : canceled ? last_->canceled : last_->failed);
  ++total_;
  if (!timed_ || job.started_at == JobRecord::never) return;

  const double queue_ms = job.started_at - job.queued_at;
  queue_ms_.add(queue_ms);
  longest_queue_ms_ = std::max(longest_queue_ms_, queue_ms);
  last_->queue_ms.add(queue_ms);
  if (!completed) return;
  const double run_ms = std::max(job.ended_at - job.started_at, 0.0);
  run_ms_.add(run_ms);
  last_->run_ms.add(run_ms);
}

void detail::Tally::fill_in(Stats& stats) const {
  const auto spread = [](const Histogram& of) {
    return Spread{of.quantile(0.5), of.quantile(0.99)};
  };
  for (const auto& [name, task] : tasks_) {
    stats.tasks.push_back({name, task.completed, task.failed, task.canceled, spread(task.queue_ms),
                           spread(task.run_ms)});
    stats.completed += task.completed;
    stats.failed += task.failed;
    stats.canceled += task.canceled;
  }
  stats.average_queue_ms = queue_ms_.mean();
  stats.average_run_ms = run_ms_.mean();
  stats.longest_queue_ms = longest_queue_ms_;
}

}  // namespace offstage
