#include "platform/thread_setup.hpp"

namespace offstage::detail {

// Standard C++ can neither name a thread nor say how to schedule it.
void become_worker_thread(const std::string& /*name*/) {}

}  // namespace offstage::detail
