#include <filesystem>
#include <fstream>
#include <thread>

#include "support/signals.hpp"

namespace test {

std::string signal_path(const std::string& name) {
  return (std::filesystem::temp_directory_path() / name).string();
}

void set_signal(const std::string& path, bool raised) {
  if (raised) {
    const std::ofstream file(path);
  } else {
    // Windows refuses while the one who raised it has yet to close it.
    for (std::error_code error; std::filesystem::remove(path, error), error;) pause_owner();
  }
}

bool is_raised(const std::string& path) { return std::filesystem::exists(path); }

void pause_owner() { std::this_thread::sleep_for(std::chrono::microseconds(50)); }

}  // namespace test
