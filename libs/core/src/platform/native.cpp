// What the web does differently; see src/web/.

#include "job/doorbell.hpp"
#include "offstage/detail/wire/attachment.hpp"

namespace offstage::detail {

bool wait_as_owner(Doorbell& doorbell, const std::function<bool()>& holds, Milliseconds timeout) {
  return doorbell.wait(std::cref(holds), timeout);
}

Result<Attachment> attach(const Handle& /*handle*/) {
  return failure("this port cannot carry a Handle");
}

}  // namespace offstage::detail
