#pragma once

#include <cstddef>
#include <functional>

namespace offstage::gpu::detail {

enum class Ending { returned, aborted, no_thread };

/// Waits while a new thread with that much stack runs `work`, which must not throw. Only the part
/// that is used takes memory. If `work` aborts, that thread alone ends, and what it held leaks.
Ending run_guarded(std::size_t stack_bytes, std::function<void()> work);

}  // namespace offstage::gpu::detail
