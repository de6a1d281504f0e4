#include "offstage/detail/relay.hpp"

#include <cstring>

#include "job/inbox_core.hpp"
#include "job/job_home.hpp"
#include "job/settle.hpp"
#include "job/teardown.hpp"

namespace offstage::detail {
namespace {

class RelayHome final : public JobHome {
 public:
  using JobHome::JobHome;

 private:
  bool withdraw(JobRecord& /*job*/) override { return true; }
  void reprioritize(JobRecord& job, int priority) override {
    job.priority.store(priority, std::memory_order_relaxed);
    reprioritized_ = true;
  }
  void on_return(JobRecord& /*job*/) override {}

  void on_adopt(JobRecord& parent, JobRecord& child) override {
    if (reprioritized_) detail::reprioritize(child, parent.priority);
  }

  void on_child(JobRecord& parent, JobRecord& child, std::size_t index) override {
    // Either may otherwise go while the relay is still running.
    const JobHandle job = share(parent);
    std::shared_ptr<Relay> relay = extras_of(parent).relay;
    try {
      relay->on_child(parent, child, index);
    } catch (...) {
      fail_relay(parent, caught_error());
    }
    auto later = std::exchange(relay->outlived_by, {});
    relay.reset();
    Teardown::destroy(std::move(later));
  }

  bool reprioritized_ = false;
};

/// What stands in a child's callback. The parent drops that before it is freed.
struct Adoption {
  JobRecord* parent;
  std::size_t index;
};
static_assert(sizeof(Adoption) <= sizeof(Callback::room));

void tell_parent(JobRecord& child, bool call) {
  Adoption adoption{};
  std::memcpy(&adoption, child.callback.room.data(), sizeof(adoption));
  if (adoption.parent->returned()) return;
  if (call) return adoption.parent->home->on_child(*adoption.parent, child, adoption.index);
  const Stop as = stop_of(child) == Stop::terminated ? Stop::terminated : Stop::canceled;
  Teardown::of_whole(child, share(*adoption.parent), as);
}

}  // namespace

JobHandle make_relay_job(InboxCore& inbox, const TaskInfo& result, std::unique_ptr<Relay> relay) {
  JobHandle job = (new RelayHome(inbox))->make_only_job(result);
  extras_of(*job).relay = std::move(relay);
  return job;
}

InboxCore& inbox_of(const JobRecord& job) { return job.home->inbox(); }
InboxCore& inbox_of(const Inbox& inbox) { return InboxAccess::core(inbox); }

void adopt(JobRecord& parent, JobHandle child, std::size_t index) {
  claim(*child);
  if (&inbox_of(*child) != &inbox_of(parent)) {
    misuse("jobs that are combined must deliver into one inbox: see PoolOptions::inbox");
  }
  if (parent.returned()) return cancel(*child);

  const Adoption adoption{&parent, index};
  std::memcpy(child->callback.room.data(), &adoption, sizeof(adoption));
  child->callback.consume = tell_parent;
  child->internal = true;
  extras_of(parent).children.push_back(share(*child));
  parent.home->on_adopt(parent, *child);
  callback_was_set(*child);
}

void follow(JobRecord& parent, JobHandle child) {
  extras_of(parent).children.clear();
  if (JobExtras& extras = extras_of(*child); !parent.returned() && !extras.on_progress) {
    watch_progress(*child, [&parent](Progress progress) { relay_progress(parent, progress); });
    extras.progress_is_relayed = true;
  }
  adopt(parent, std::move(child), 0);
}

void relay_progress(JobRecord& parent, Progress progress) {
  JobExtras& extras = extras_of(parent);
  if (!extras.on_progress || !extras.progress.write(progress)) return;
  inbox_of(parent).post_next(extras.progress_notice);
}

void complete_relay(JobRecord& parent) {
  mark_returned(parent);
  if (parent.callback.consume == nullptr) return release(parent);
  inbox_of(parent).post_next(parent);
}

void fail_relay(JobRecord& parent, Error error) {
  if (parent.returned()) return;
  set_error(parent, std::move(error));
  complete_relay(parent);
}

}  // namespace offstage::detail
