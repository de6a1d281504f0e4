#pragma once

namespace offstage::detail {

bool can_fence_other_threads();

/// As if each of this process's threads ran a full fence, somewhere during the call. It takes a few
/// microseconds, and interrupts those that are running.
void fence_other_threads();

}  // namespace offstage::detail
