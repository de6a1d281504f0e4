#pragma once

#include <functional>

#include "job/doorbell.hpp"

namespace offstage::detail {

/// `Doorbell::wait` for an inbox's thread, which on the web must let the event loop turn meanwhile.
bool wait_as_owner(Doorbell& doorbell, const std::function<bool()>& holds, Milliseconds timeout);

}  // namespace offstage::detail
