#include <pthread.h>
#include <sched.h>

#include "platform/thread_setup.hpp"

namespace offstage::detail {

void become_worker_thread(const std::string& name) {
  constexpr std::size_t longest_name = 15;
  pthread_setname_np(pthread_self(), name.substr(0, longest_name).c_str());
  // A batch thread gets its full share of time, but waking it never pre-empts the waker.
  const sched_param parameters{};
  pthread_setschedparam(pthread_self(), SCHED_BATCH, &parameters);
}

}  // namespace offstage::detail
