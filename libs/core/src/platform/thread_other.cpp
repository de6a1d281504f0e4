// POSIX can neither name a thread nor say where it runs.

#include "platform/thread.hpp"

namespace offstage {

Result<void> set_up_this_thread(std::string_view /*name*/, ThreadPriority priority) {
  if (priority == ThreadPriority::background || priority == ThreadPriority::normal) return {};
  return failure("a priority cannot be set on this system");
}

std::vector<int> detail::cores_of_this_thread() { return {}; }

Result<void> detail::keep_this_thread_on(std::span<const int> /*cores*/) {
  return failure("cores cannot be chosen on this system");
}

}  // namespace offstage
