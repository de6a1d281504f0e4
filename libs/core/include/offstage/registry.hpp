#pragma once

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "offstage/result.hpp"
#include "offstage/task.hpp"

namespace offstage {
namespace detail {

struct RegistryAccess;

template <class... Named>
constexpr bool names_differ() {
  std::array<std::string_view, sizeof...(Named)> names{Named::name...};
  std::sort(names.begin(), names.end());
  return std::adjacent_find(names.begin(), names.end()) == names.end();
}

}  // namespace detail

/// The tasks that a worker serves, by name.
class Registry {
 public:
  /// False, and nothing changes, if the name is taken.
  template <Task T>
  [[nodiscard]] bool add() {
    return add(detail::task_info<T>);
  }

  /// Adds all of `other`. False, and nothing changes, if the two have a name in common.
  [[nodiscard]] bool add(const Registry& other);

  /// Sorted.
  std::vector<std::string_view> names() const;

 private:
  friend detail::RegistryAccess;
  bool add(const detail::TaskInfo& task);
  std::vector<const detail::TaskInfo*> tasks_;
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
  static bool add(Registry& to, const TaskInfo& task) { return to.add(task); }
};

}  // namespace detail
}  // namespace offstage
