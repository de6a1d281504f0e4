#pragma once

#include <string>

namespace offstage::detail {

/// The tightest CPU quota of this process's cgroups and their ancestors, in cores, or infinity.
/// `root` is put before /proc and /sys, for tests.
double cgroup_cpu_quota(const std::string& root = {});

}  // namespace offstage::detail
