#pragma once

#include <string_view>

#include "offstage/result.hpp"

namespace offstage::detail {

/// The inverse of `to_string`. A name from a later release reads as `task_failed`.
ErrorCode error_code_named(std::string_view name);

}  // namespace offstage::detail
