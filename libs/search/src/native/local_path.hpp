#pragma once

#include <string>
#include <string_view>

#include "offstage/result.hpp"

namespace offstage::search::detail {

/// The file that a path or a file: URL names. Any other URL is an error.
Result<std::string> local_path(std::string_view url);

/// Of ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);

}  // namespace offstage::search::detail
