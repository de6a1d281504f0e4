#pragma once

// How a test and a worker that share no memory signal to each other. Each platform has its own.

#include <string>

namespace test {

/// The path that stands for this name.
std::string signal_path(const std::string& name);
void set_signal(const std::string& path, bool raised);
bool is_raised(const std::string& path);

/// Lets the ports get on with their work for a moment.
void pause_owner();

}  // namespace test
