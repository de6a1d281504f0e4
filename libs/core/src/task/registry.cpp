#include "offstage/registry.hpp"

namespace offstage {
namespace {

auto position_of(const std::vector<const detail::TaskInfo*>& tasks, std::string_view name) {
  return std::ranges::lower_bound(tasks, name, {}, &detail::TaskInfo::name);
}

}  // namespace

const detail::TaskInfo* detail::RegistryAccess::find(const Registry& in, std::string_view name) {
  const auto found = position_of(in.tasks_, name);
  return found != in.tasks_.end() && (*found)->name == name ? *found : nullptr;
}

bool Registry::add(const detail::TaskInfo& task) {
  if (detail::RegistryAccess::find(*this, task.name) != nullptr) return false;
  tasks_.insert(position_of(tasks_, task.name), &task);
  return true;
}

bool Registry::add(const Registry& other) {
  if (service_ && other.service_) return false;
  Registry both = *this;
  if (other.service_) both.service_ = other.service_;
  for (const detail::TaskInfo* task : other.tasks_) {
    if (!both.add(*task)) return false;
  }
  *this = std::move(both);
  return true;
}

std::vector<std::string_view> Registry::names() const {
  std::vector<std::string_view> sorted;
  sorted.reserve(tasks_.size());
  for (const detail::TaskInfo* task : tasks_) sorted.push_back(task->name);
  return sorted;
}

}  // namespace offstage
