#include "job/teardown.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "job/job_home.hpp"
#include "job/settle.hpp"
#include "offstage/detail/relay.hpp"

namespace offstage::detail {

Teardown* Teardown::at(const JobRecord& job) {
  // A destructor of the user's that cancels some other job starts a teardown of its own, since it
  // counts on that being done when the call returns.
  Teardown* const running = job.home->inbox().teardown;
  return running != nullptr && running->current_ == &job ? running : nullptr;
}

void Teardown::of_parts(JobRecord& whole, std::vector<JobHandle> parts,
                        std::shared_ptr<Relay> relay) {
  if (Teardown* running = at(whole)) return running->add_parts(std::move(parts), std::move(relay));
  if (parts.empty()) return;
  Teardown teardown;
  teardown.add_parts(std::move(parts), std::move(relay));
  teardown.run(whole.home->inbox());
}

void Teardown::of_whole(JobRecord& part, JobHandle whole, Stop as) {
  Teardown fresh;
  Teardown* const running = at(part);
  (running != nullptr ? *running : fresh).steps_.push_back({std::move(whole), as, true});
  if (running == nullptr) fresh.run(part.home->inbox());
}

void Teardown::add_parts(std::vector<JobHandle> parts, std::shared_ptr<Relay> relay) {
  for (JobHandle& part : parts) steps_.push_back({std::move(part)});
  if (relay) (current_is_whole_ ? relays_of_wholes_ : relays_of_parts_).push_back(std::move(relay));
}

void Teardown::run(InboxCore& inbox) {
  const Retained alive(inbox);
  Teardown* const outer = std::exchange(inbox.teardown, this);
  for (std::size_t done = 0; done != steps_.size();) {
    const Step step = std::move(steps_[done++]);
    current_ = step.job.get();
    current_is_whole_ = step.is_whole;
    cancel(*step.job, step.as);
    silence(*step.job);
    current_ = nullptr;
  }
  inbox.teardown = outer;
  std::ranges::reverse(relays_of_parts_);
  std::ranges::move(relays_of_wholes_, std::back_inserter(relays_of_parts_));
  destroy(std::move(relays_of_parts_));
}

void Teardown::destroy(std::vector<std::shared_ptr<Relay>> relays) {
  for (auto relay = relays.begin(); relay != relays.end(); (relay++)->reset()) {
    if (relay->use_count() == 1) continue;
    std::move(relay + 1, relays.end(), std::back_inserter((*relay)->outlived_by));
    return;
  }
}

}  // namespace offstage::detail
