#include "platform/remote_fence.hpp"

namespace offstage::detail {

bool can_fence_other_threads() { return false; }

void fence_other_threads() {}

}  // namespace offstage::detail
