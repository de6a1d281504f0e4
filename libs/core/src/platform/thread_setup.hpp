#pragma once

#include <string>

namespace offstage::detail {

/// Names the calling thread for profilers, and keeps it from pushing the frame thread aside, as far
/// as the platform allows.
void become_worker_thread(const std::string& name);

}  // namespace offstage::detail
