#pragma once

#include <cstddef>
#include <functional>

namespace offstage::gpu::detail {

/// Waits while a new thread with that much stack runs `work`, which must not throw. Only the part
/// that is used takes memory. False if there can be no such thread.
bool run_with_stack(std::size_t bytes, std::function<void()> work);

}  // namespace offstage::gpu::detail
