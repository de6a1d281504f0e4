#pragma once

#include <cstddef>

#include "job/inbox_core.hpp"
#include "offstage/job.hpp"
#include "offstage/label.hpp"

namespace offstage::detail {

/// Whoever does a job's work, as its handle sees it. It lives until its last job is freed, and
/// keeps its inbox alive. All of it is for the owning thread.
class JobHome {
 public:
  explicit JobHome(InboxCore& inbox);
  JobHome(const JobHome&) = delete;
  JobHome& operator=(const JobHome&) = delete;

  InboxCore& inbox() const { return inbox_; }

  /// A job of this home, with one reference.
  JobHandle make_job(const TaskInfo& task, Label label = {});

  /// The one job of a new home, which then lives as long as that. Its passage has begun.
  JobHandle make_only_job(const TaskInfo& task);

  /// The job has been told to stop. True if no worker has it or will have it; otherwise it must
  /// still reach the inbox.
  virtual bool withdraw(JobRecord& job) = 0;
  virtual void reprioritize(JobRecord& job, int priority) = 0;
  /// The job has settled and no worker holds it. Called once.
  virtual void on_return(JobRecord& job) = 0;

  /// For a home whose jobs have children: see `adopt`.
  virtual void on_adopt(JobRecord& /*parent*/, JobRecord& /*child*/) {}
  virtual void on_child(JobRecord& /*parent*/, JobRecord& /*child*/, std::size_t /*index*/) {}

  void retain() { inbox_.count_up(references_); }
  void release() {
    if (inbox_.count_down(references_)) delete this;
  }

  /// What the user knew it by is gone, so `InboxCore::flush` runs no more of its callbacks.
  bool is_closed = false;
  /// It is a service whose events somebody listens for. An event is a job with the id 0.
  bool has_events = false;

 protected:
  virtual ~JobHome();

 private:
  InboxCore& inbox_;
  std::size_t references_ = 1;
};

/// Keeps a home or an inbox alive while callbacks run, which may drop every other reference.
template <class Counted>
class Retained {
 public:
  explicit Retained(Counted& counted) : counted_(counted) { counted_.retain(); }
  Retained(const Retained&) = delete;
  Retained& operator=(const Retained&) = delete;
  ~Retained() { counted_.release(); }

 private:
  Counted& counted_;
};

}  // namespace offstage::detail
