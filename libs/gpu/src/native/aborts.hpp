#pragma once

// wgpu-native aborts the process on a panic. These turn that into a result. What the aborted call
// held leaks, and wgpu takes its thread to be panicking for good, so it ignores releases there.

#include <cstddef>
#include <functional>

namespace offstage::gpu::detail {

/// Runs `work`, which must not throw, on this thread. False if it aborted.
bool run_catching_abort(const std::function<void()>& work);

/// Whether wgpu has aborted here, within `survives` or a release.
bool has_aborted_on_this_thread();

enum class Ending { returned, aborted, no_thread };

/// The same, but it waits while a new thread with that much stack runs `work`. Only the part that
/// is used takes memory.
Ending run_on_new_thread(std::size_t stack_bytes, const std::function<void()>& work);

}  // namespace offstage::gpu::detail
