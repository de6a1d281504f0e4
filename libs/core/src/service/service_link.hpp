#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string_view>

#include "environment.hpp"
#include "job/job_home.hpp"
#include "offstage/detail/draft.hpp"
#include "offstage/message.hpp"
#include "task/catalog.hpp"

namespace offstage::detail {

/// What a service's client and worker share besides jobs: interrupts going out, and events coming
/// back. An event travels as a job that nobody submitted, so it keeps its place among the replies.
class ServiceLink {
 public:
  ServiceLink(JobHome& home, const Environment& environment)
      : home_(home), environment_(environment) {}

  /// The id of the last job that has been interrupted.
  std::atomic<JobId> interrupted_through = 0;

  // Any thread may call these.
  void post_event(Draft event);
  /// `message` holds an `event` envelope.
  void post_encoded_event(Message message);

  // For the owning thread.
  void subscribe(const TaskInfo& event, std::function<void(void* event)> callback);
  void unsubscribe_all() { subscribers_.clear(); }

 private:
  struct Subscriber {
    const TaskInfo* event;
    std::shared_ptr<std::function<void(void* event)>> callback;
  };

  void dispatch(JobRecord& event);
  void dispatch_encoded(Message& message);
  /// Empty if nobody listens, or not for this version.
  std::optional<Subscriber> subscriber_for(std::string_view name, std::int64_t version,
                                           std::string_view schema);

  JobHome& home_;
  const Environment& environment_;
  Schemas schemas_;
  std::map<std::string_view, Subscriber> subscribers_;
};

}  // namespace offstage::detail
