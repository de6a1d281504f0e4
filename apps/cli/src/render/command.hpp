#pragma once

#include "program.hpp"

namespace offstage::cli {

void add_render(Program& program);

}  // namespace offstage::cli
