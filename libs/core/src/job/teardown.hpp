#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "offstage/job.hpp"

namespace offstage::detail {

class InboxCore;
class Relay;

/// Cancels jobs that are made of one another, and drops their callbacks. It works through a list,
/// since a chain of jobs may be longer than the stack is deep. It cancels them all before it
/// destroys any coroutine, and destroys each coroutine before the one that awaits it, whose locals
/// it may refer to. For the owning thread.
class Teardown {
 public:
  /// `whole` has settled: cancels `parts`, and then destroys `relay`, which may be null.
  static void of_parts(JobRecord& whole, std::vector<JobHandle> parts,
                       std::shared_ptr<Relay> relay);
  /// The callback of `part` has been dropped, so `whole` can never finish.
  static void of_whole(JobRecord& part, JobHandle whole, Stop as);
  /// Destroys them in order. Those after one that is running are left to it, in `outlived_by`.
  static void destroy(std::vector<std::shared_ptr<Relay>> relays);

 private:
  struct Step {
    JobHandle job;
    Stop as = Stop::canceled;
    /// It was reached from one of its parts.
    bool is_whole = false;
  };

  /// The teardown that is now cancelling this job, if there is one.
  static Teardown* at(const JobRecord& job);
  void add_parts(std::vector<JobHandle> parts, std::shared_ptr<Relay> relay);
  void run(InboxCore& inbox);

  std::vector<Step> steps_;
  const JobRecord* current_ = nullptr;
  bool current_is_whole_ = true;
  /// Each comes after the job that it is a part of.
  std::vector<std::shared_ptr<Relay>> relays_of_parts_;
  /// Each comes after its parts.
  std::vector<std::shared_ptr<Relay>> relays_of_wholes_;
};

}  // namespace offstage::detail
