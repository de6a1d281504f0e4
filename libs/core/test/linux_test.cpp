// A machine that gives the program less: few cores, or no more threads.

#include <sched.h>

#include <filesystem>
#include <fstream>
#include <thread>

#include "conformance/suite.hpp"
#include "platform/cores_linux.hpp"
#include "support/no_threads.hpp"

namespace test {
namespace {

TEST(AvailableCores, FollowTheAffinity) {
  std::jthread([] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof(one), &one), 0);
    EXPECT_EQ(available_cores(), 1);
  }).join();
}

/// The quota on a machine that has these files.
double quota_with(const std::map<std::string, std::string>& files) {
  const Flag root;
  for (const auto& [path, text] : files) {
    std::filesystem::create_directories(std::filesystem::path(root.path + path).parent_path());
    std::ofstream(root.path + path) << text;
  }
  const double quota = detail::cgroup_cpu_quota(root.path);
  std::filesystem::remove_all(root.path);
  return quota;
}

TEST(AvailableCores, FollowTheTightestQuotaOfEitherCgroupVersion) {
  EXPECT_EQ(
      quota_with({{"/proc/self/cgroup", "0::/\n"}, {"/sys/fs/cgroup/cpu.max", "150000 100000\n"}}),
      1.5);
  EXPECT_EQ(quota_with({{"/proc/self/cgroup", "0::/pods/a:b/app\n"},
                        {"/sys/fs/cgroup/pods/cpu.max", "800000 100000\n"},
                        {"/sys/fs/cgroup/pods/a:b/cpu.max", "300000 100000\n"},
                        {"/sys/fs/cgroup/pods/a:b/app/cpu.max", "max 100000\n"}}),
            3);
  EXPECT_EQ(quota_with({{"/proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/1f\n0::/\n"},
                        {"/sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "1000\n"},
                        {"/sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "50000\n"},
                        {"/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n"},
                        {"/sys/fs/cgroup/cpu/cpu.cfs_period_us", "50000\n"}}),
            4);
}

TEST(AvailableCores, HaveNoQuotaWhereNoneIsSet) {
  constexpr double none = std::numeric_limits<double>::infinity();
  EXPECT_EQ(quota_with({}), none);
  EXPECT_EQ(quota_with({{"/proc/self/cgroup", "4:cpu:/\n"},
                        {"/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
                        {"/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}}),
            none);
}

TEST(WithNoMoreThreads, TimeLimitsAreKeptByWhoeverWaits) {
  Pool pool(threads(tasks()), {.workers = 1});
  const NoThreads shortage;
  EXPECT_EQ(outcome(pool.submit<Hold>({}, {.deadline = 5ms}).get()), "timed_out");
  EXPECT_EQ(outcome(pool.submit<Hold>({}, {.run_limit = 5ms}).get()), "timed_out");
}

TEST(WithNoMoreThreads, APoolIsUnavailableOnlyUntilThereAre) {
  std::optional<NoThreads> shortage(std::in_place);
  Pool pool(threads(tasks()), {.workers = 1, .log = nullptr});
  EXPECT_EQ(outcome(pool.submit<Ticket>({}).get()), "unavailable");
  shortage.reset();
  pump_until(pool, [&] { return pool.available(); });
  EXPECT_EQ(pool.submit<Ticket>({}).get(), 1);
}

}  // namespace
}  // namespace test
