#include "job/keys.hpp"

#include "job/settle.hpp"

namespace offstage::detail {

Keys::~Keys() {
  for (const auto& [key, job] : holders_) extras_of(*job).keys = nullptr;
}

void Keys::cancel_holder(std::string_view key) {
  const auto found = holders_.find(key);
  if (found == holders_.end()) return;
  const JobHandle job = share(*found->second);
  give_back(*job);
  cancel(*job);
}

void Keys::assign(std::string_view key, JobRecord& job) {
  if (key.empty()) return;
  // Cancelling runs the destructors of a request, which may submit under the same key.
  std::string kept(key);
  while (holders_.contains(kept)) cancel_holder(kept);
  JobExtras& extras = extras_of(job);
  extras.key = holders_.emplace(std::move(kept), &job).first->first;
  extras.keys = this;
}

void Keys::give_back(JobRecord& job) {
  JobExtras& extras = extras_of(job);
  if (Keys* keys = std::exchange(extras.keys, nullptr)) {
    keys->holders_.erase(keys->holders_.find(extras.key));
  }
}

}  // namespace offstage::detail
