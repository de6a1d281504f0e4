#pragma once

// A Vulkan driver that fails on request. It is lavapipe, posing as a discrete GPU. In a program
// that links it, and in that program's children, the drivers are this one and plain lavapipe.

#include <string_view>

namespace failing_driver {

/// Vulkan's numbers.
enum class Error { device_lost = -4, surface_lost = -1000000000, out_of_date = -1000001004 };

/// The next such call fails. A device that is lost stays lost, as after a reset. For a child, name
/// a call that loses the device in `$FAILING_CALL`.
void fail_next(std::string_view call, Error error = Error::device_lost);
/// Whether that call has yet to come.
bool is_armed();

/// How many exist. A real driver may refuse a window its second.
int swap_chains();

/// Whether it can present to windows, as it can at first.
void set_presents(bool presents);

}  // namespace failing_driver
