#include "offstage/clock.hpp"

namespace offstage {

double steady_milliseconds() noexcept {
  // A product, since the conversion that chrono offers divides.
  const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
  return static_cast<double>(now.count()) * 1e-6;
}

}  // namespace offstage
