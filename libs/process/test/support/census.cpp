#include "support/census.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>

#include "support/helpers.hpp"

namespace test {
namespace {

using std::filesystem::directory_iterator;

std::int64_t entries_in(const char* folder) {
  return std::distance(directory_iterator(folder), directory_iterator());
}

struct Status {
  char state = 'X';
  int parent = 0;
};

Status status_of(int process) {
  std::ifstream file("/proc/" + std::to_string(process) + "/stat");
  std::string line;
  std::getline(file, line);
  Status status;
  // The name before these may hold spaces and brackets.
  std::istringstream(line.substr(line.rfind(')') + 1)) >> status.state >> status.parent;
  return status;
}

}  // namespace

Census Census::take() {
  return {entries_in("/proc/self/task"), entries_in("/proc/self/fd"),
          std::ssize(child_processes())};
}

std::int64_t Census::excess() const {
  const auto count = [this] {
    const Census now = take();
    return std::max(now.threads - threads, std::int64_t{0}) +
           std::max(now.descriptors - descriptors, std::int64_t{0}) +
           std::max(now.children - children, std::int64_t{0});
  };
  try {
    wait_until([&] { return count() == 0; });
    return 0;
  } catch (const std::runtime_error&) {
    return count();
  }
}

std::vector<int> child_processes() {
  std::vector<int> children;
  for (const auto& entry : directory_iterator("/proc")) {
    const auto id = static_cast<int>(std::strtol(entry.path().filename().c_str(), nullptr, 10));
    if (id != 0 && status_of(id).parent == getpid()) children.push_back(id);
  }
  return children;
}

bool is_running(int process) {
  const char state = status_of(process).state;
  return state != 'X' && state != 'Z';
}

std::int64_t resident_bytes() {
  std::int64_t all = 0;
  std::int64_t resident = 0;
  std::ifstream("/proc/self/statm") >> all >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

}  // namespace test
