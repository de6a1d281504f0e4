#pragma once

#include <chrono>
#include <functional>
#include <limits>

namespace offstage {

/// Any `std::chrono` duration converts to this.
using Milliseconds = std::chrono::duration<double, std::milli>;

inline constexpr Milliseconds forever{std::numeric_limits<double>::infinity()};

/// Milliseconds since any fixed moment, never going back. Any thread may call it.
using Clock = std::function<double()>;

/// The default clock: `std::chrono::steady_clock`, or on the web `performance.now()`.
double steady_milliseconds() noexcept;

}  // namespace offstage
