// What the web does differently; see src/web/.

#include <thread>

#include "job/owner_wait.hpp"
#include "platform/processor.hpp"
#include "wire/attachment.hpp"

namespace offstage::detail {

int logical_cores() { return static_cast<int>(std::thread::hardware_concurrency()); }

bool wait_as_owner(Doorbell& doorbell, const std::function<bool()>& holds, Milliseconds timeout) {
  return doorbell.wait(std::cref(holds), timeout);
}

Result<Attachment> attach(const Handle& /*handle*/) {
  return failure("this port cannot carry a Handle");
}

}  // namespace offstage::detail
