#pragma once

#include <string_view>

#include "offstage/clock.hpp"
#include "offstage/log.hpp"

namespace offstage::detail {

class Waker;

/// The clock and the log that the application injects. Either may be null.
struct Environment {
  Clock clock;
  Log log;
  /// Wakes the worker, for steps that waited and for a service's own inbox.
  Waker* waker = nullptr;

  double now() const { return clock ? clock() : 0; }
  void info(std::string_view line) const {
    if (log) log(LogLevel::info, line);
  }
  void warn(std::string_view line) const {
    if (log) log(LogLevel::warning, line);
  }
};

}  // namespace offstage::detail
