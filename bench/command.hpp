#pragma once

#include <string>

namespace bench {

/// Runs a shell command of the benchmark's own, and gives its standard output. Throws if it fails.
std::string output_of(const std::string& command);

}  // namespace bench
