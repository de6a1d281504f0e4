#pragma once

#include <string>
#include <string_view>

#include "offstage/result.hpp"

namespace offstage::search::detail {

/// The file that a path or a file: URL names. Any other URL is an error.
Result<std::string> local_path(std::string_view url);

}  // namespace offstage::search::detail
