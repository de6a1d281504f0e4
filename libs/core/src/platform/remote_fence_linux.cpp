#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "platform/remote_fence.hpp"

namespace offstage::detail {
namespace {

/// Done at start-up, since it takes milliseconds once a process has a second thread.
const bool is_registered =
    syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;

}  // namespace

bool can_fence_other_threads() { return is_registered; }

void fence_other_threads() { syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0); }

}  // namespace offstage::detail
