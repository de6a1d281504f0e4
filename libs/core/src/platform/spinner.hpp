#pragma once

#include <chrono>

#include "platform/processor.hpp"

namespace offstage::detail {

/// Paces a thread that looks for work, for about as long as sleeping and being woken would cost.
class Spinner {
 public:
  /// Call it before each look. False once it is time to sleep.
  bool spin() {
    constexpr unsigned looks_per_clock_reading = 32;
    constexpr std::chrono::microseconds length{50};
    if (looks_ != 0) relax();
    if (++looks_ % looks_per_clock_reading != 0) return true;
    const auto now = std::chrono::steady_clock::now();
    if (looks_ == looks_per_clock_reading) give_up_at_ = now + length;
    return now < give_up_at_;
  }

 private:
  unsigned looks_ = 0;
  std::chrono::steady_clock::time_point give_up_at_;
};

}  // namespace offstage::detail
