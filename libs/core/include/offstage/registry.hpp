#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <string_view>
#include <vector>

#include "offstage/result.hpp"
#include "offstage/task.hpp"

namespace offstage {
namespace detail {

struct RegistryAccess;
struct ServiceInfo;

template <class... Named>
constexpr bool names_differ() {
  std::array<std::string_view, sizeof...(Named)> names{Named::name...};
  std::sort(names.begin(), names.end());
  return std::adjacent_find(names.begin(), names.end()) == names.end();
}

}  // namespace detail

/// The tasks that a worker serves, by name, and perhaps one service.
class Registry {
 public:
  /// False, and nothing changes, if the name is taken.
  template <Task T>
  [[nodiscard]] bool add() {
    return add(detail::task_info<T>);
  }

  /// Adds all of `other`. False, and nothing changes, if they share a name or both have a service.
  [[nodiscard]] bool add(const Registry& other);

  /// Sorted.
  std::vector<std::string_view> names() const;

 private:
  friend detail::RegistryAccess;
  bool add(const detail::TaskInfo& task);
  std::vector<const detail::TaskInfo*> tasks_;
  std::shared_ptr<const detail::ServiceInfo> service_;
};

template <Task... Tasks>
Registry registry() {
  static_assert(detail::names_differ<Tasks...>(), "two tasks of this registry have one name");
  Registry made;
  (static_cast<void>(made.add<Tasks>()), ...);
  return made;
}

namespace detail {

struct RegistryAccess {
  /// Sorted by name.
  static const std::vector<const TaskInfo*>& tasks(const Registry& of) { return of.tasks_; }
  /// Null if there is none.
  static const TaskInfo* find(const Registry& in, std::string_view name);
  static auto& service(auto& registry) { return registry.service_; }
  static bool add(Registry& to, const TaskInfo& task) { return to.add(task); }
};

}  // namespace detail
}  // namespace offstage
