#pragma once

#include "offstage/registry.hpp"

namespace offstage::universe {

/// Every `universe.*` task: what any host serves, with or without a display.
Registry tasks();

}  // namespace offstage::universe
