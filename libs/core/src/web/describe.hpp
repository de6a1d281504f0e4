#pragma once

#include "offstage/registry.hpp"

namespace offstage::detail {

/// True if the build is running this worker only to learn its types, and has now been told them.
bool describe_if_asked(const Registry& registry);

}  // namespace offstage::detail
