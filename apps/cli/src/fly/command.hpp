#pragma once

#include "offstage/registry.hpp"
#include "program.hpp"

namespace offstage::cli {

/// The registry must hold `planet::tasks()`, and outlive the program.
void add_fly(Program& program, const Registry& registry);

}  // namespace offstage::cli
