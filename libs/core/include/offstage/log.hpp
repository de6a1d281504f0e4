#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "offstage/detail/standard.hpp"

namespace offstage {

enum class LogLevel : std::uint8_t { info, warning };

/// Takes one line. Any thread may call it, and it must not call back into the pool.
using Log = std::function<void(LogLevel, std::string_view)>;

/// The default log: warnings go to standard error, and the rest nowhere.
void log_warnings(LogLevel level, std::string_view line);

}  // namespace offstage
