#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "offstage/thread_options.hpp"

namespace offstage::detail {

/// Waits for the thread when its last copy goes.
using Thread = std::shared_ptr<void>;

/// `std::thread`, with a stack size; 0 is the default. Throws `std::system_error`.
Thread start_thread(std::size_t stack_bytes, std::function<void()> body);

/// The logical cores that the calling thread may use. Empty if threads do not inherit that.
std::vector<int> cores_of_this_thread();
Result<void> keep_this_thread_on(std::span<const int> cores);

}  // namespace offstage::detail
