#pragma once

#include <memory>

#include "offstage/port.hpp"
#include "platform/child.hpp"

namespace offstage::detail {

/// `index` names its thread.
std::unique_ptr<Port> make_process_port(std::shared_ptr<const Command> command, int index);

}  // namespace offstage::detail
