#pragma once

#include <functional>
#include <limits>

#include "offstage/detail/standard.hpp"

// libstdc++'s <chrono> brings <format>, streams and time zones, and takes longer to compile than
// all of Offstage's headers. This part of it has the durations, the clocks and the literals.
#if defined(__GLIBCXX__) && __has_include(<bits/chrono.h>)
#include <bits/chrono.h>
#else
#include <chrono>
#endif

namespace offstage {

/// Any `std::chrono` duration converts to this.
using Milliseconds = std::chrono::duration<double, std::milli>;

inline constexpr Milliseconds forever{std::numeric_limits<double>::infinity()};

/// Milliseconds since any fixed moment, never going back. Any thread may call it.
using Clock = std::function<double()>;

/// The default clock: `std::chrono::steady_clock`, or on the web `performance.now()`.
double steady_milliseconds() noexcept;

}  // namespace offstage
