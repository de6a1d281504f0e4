#include "platform/cores_linux.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <ranges>
#include <string_view>

#include "offstage/workers.hpp"
#include "platform/thread.hpp"

namespace offstage {
namespace detail {
namespace {

constexpr double no_quota = std::numeric_limits<double>::infinity();

/// Empty if there is no such file.
std::string read_kernel_file(const std::string& path) {
  std::FILE* const file = std::fopen(path.c_str(), "re");
  if (file == nullptr) return {};
  std::string text(std::size_t{16} * 1024, '\0');
  text.resize(std::fread(text.data(), 1, text.size(), file));
  std::fclose(file);
  return text;
}

/// Version 2 has both numbers in one file, with "max" for none. Version 1 has -1 for none.
double quota_in(const std::string& folder) {
  std::string text = read_kernel_file(folder + "/cpu.max");
  if (text.empty()) {
    text = read_kernel_file(folder + "/cpu.cfs_quota_us") +
           read_kernel_file(folder + "/cpu.cfs_period_us");
  }
  char* rest = nullptr;
  const long long allowed = std::strtoll(text.c_str(), &rest, 10);
  const long long period = std::strtoll(rest, nullptr, 10);
  if (allowed <= 0 || period <= 0) return no_quota;
  return static_cast<double>(allowed) / static_cast<double>(period);
}

/// A container may be told the host's path for its group, and find that group at the mount itself.
double least_quota(const std::string& mount, std::string_view group) {
  double least = quota_in(mount);
  for (; group.size() > 1 && group.starts_with('/'); group = group.substr(0, group.rfind('/'))) {
    least = std::min(least, quota_in(mount + std::string(group)));
  }
  return least;
}

}  // namespace

double cgroup_cpu_quota(const std::string& root) {
  double least = no_quota;
  const std::string groups = read_kernel_file(root + "/proc/self/cgroup");
  for (const auto each : std::views::split(groups, '\n')) {
    // A line is "number:controllers:path", and version 2 names no controllers.
    std::string_view line(each.begin(), each.end());
    line.remove_prefix(line.find(':') + 1);
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos) continue;
    const std::string controllers(line.substr(0, colon));
    if (!controllers.empty() && (',' + controllers + ',').find(",cpu,") == std::string::npos)
      continue;
    const std::string mount =
        root + (controllers.empty() ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu");
    least = std::min(least, least_quota(mount, line.substr(colon + 1)));
  }
  return least;
}

}  // namespace detail

int available_cores() {
  const double quota = std::ceil(detail::cgroup_cpu_quota());
  const auto allowed = static_cast<double>(detail::cores_of_this_thread().size());
  return std::max(static_cast<int>(std::min(allowed, quota)), 1);
}

}  // namespace offstage
