#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "platform/thread.hpp"

namespace offstage {
namespace {

/// One set holds 1,024 cores, and reading fails if the kernel was built for more.
using CoreSet = std::array<cpu_set_t, 8>;

Unexpected refused(const char* what, int error) {
  return failure(std::string(what) + " was refused: " + std::generic_category().message(error));
}

}  // namespace

Result<void> set_up_this_thread(std::string_view name, ThreadPriority priority) {
  // The end is kept, since it tells a pool's threads apart.
  std::string shown(name);
  if (shown.size() > 15) shown.erase(12, shown.size() - 15);
  pthread_setname_np(pthread_self(), shown.c_str());

  // A batch thread gets its full share of time, but waking it never pre-empts the waker.
  const int policy = priority <= ThreadPriority::background ? SCHED_BATCH : SCHED_OTHER;
  const sched_param parameters{};
  const int error = pthread_setschedparam(pthread_self(), policy, &parameters);
  if (priority == ThreadPriority::background) return {};
  if (error != 0) return refused("its priority", error);
  if (priority == ThreadPriority::normal) return {};
  // That of the main thread, since this one may have inherited a changed value.
  const int nice = getpriority(PRIO_PROCESS, getpid());
  const int change = priority == ThreadPriority::low ? 10 : -5;
  if (setpriority(PRIO_PROCESS, gettid(), nice + change) != 0)
    return refused("its priority", errno);
  return {};
}

std::vector<int> detail::cores_of_this_thread() {
  CoreSet allowed{};
  sched_getaffinity(0, sizeof(allowed), allowed.data());
  std::vector<int> cores;
  const auto count = static_cast<std::size_t>(CPU_COUNT_S(sizeof(allowed), allowed.data()));
  for (int core = 0; cores.size() < count; ++core) {
    if (CPU_ISSET_S(core, sizeof(allowed), allowed.data())) cores.push_back(core);
  }
  return cores;
}

Result<void> detail::keep_this_thread_on(std::span<const int> cores) {
  CoreSet wanted{};
  for (const int core : cores) CPU_SET_S(core, sizeof(wanted), wanted.data());
  if (sched_setaffinity(0, sizeof(wanted), wanted.data()) != 0) {
    return refused("its choice of cores", errno);
  }
  return {};
}

}  // namespace offstage
