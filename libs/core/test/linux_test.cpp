// What Linux does for a pool's threads, also when it has few cores or no more threads to give.

#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <thread>

#include "conformance/suite.hpp"
#include "platform/cores_linux.hpp"
#include "platform/thread.hpp"
#include "support/no_threads.hpp"

namespace test {
namespace {

/// What `look` gives on a thread of a pool that has these options.
auto on_thread(ThreadOptions options, auto look, bool is_blocking = false) {
  Pool pool(threads({}, std::move(options)), {.workers = 1});
  return pool.submit(look, {.blocking = is_blocking}).get().value();
}

TEST(ThreadOptions, NameThreads) {
  const auto name = [] {
    std::array<char, 16> text{};
    pthread_getname_np(pthread_self(), text.data(), text.size());
    return std::string(text.data());
  };
  EXPECT_EQ(on_thread({}, name), "offstage-0");
  EXPECT_EQ(on_thread({.name = "io"}, name, true), "io-1");
  EXPECT_EQ(on_thread({.name = "a very long name indeed"}, name), "a very long d-0");
}

TEST(ThreadOptions, SetThePriority) {
  const auto look = [] {
    return std::pair(sched_getscheduler(0),
                     getpriority(PRIO_PROCESS, gettid()) - getpriority(PRIO_PROCESS, getpid()));
  };
  const int room = 19 - getpriority(PRIO_PROCESS, getpid());
  EXPECT_EQ(on_thread({}, look), std::pair(SCHED_BATCH, 0));
  EXPECT_EQ(on_thread({.priority = ThreadPriority::normal}, look), std::pair(SCHED_OTHER, 0));
  EXPECT_EQ(on_thread({.priority = ThreadPriority::low}, look),
            std::pair(SCHED_BATCH, std::min(10, room)));
}

TEST(ThreadOptions, SetTheStackSize) {
  const auto size = [] {
    pthread_attr_t attributes;
    std::size_t bytes = 0;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstacksize(&attributes, &bytes);
    pthread_attr_destroy(&attributes);
    return bytes;
  };
  EXPECT_GE(on_thread({.stack_bytes = 100'000'001}, size), 100'000'001);
  EXPECT_GT(on_thread({.stack_bytes = 1}, size), 0);
}

TEST(ThreadOptions, KeepThreadsOnCores) {
  const std::vector<int> all = detail::cores_of_this_thread();
  const auto cores = [] { return detail::cores_of_this_thread(); };
  EXPECT_THAT(on_thread({.cores = {all.back()}}, cores), ElementsAre(all.back()));
  EXPECT_THAT(on_thread({.pin_each = true}, cores), ElementsAre(all.front()));

  Pool pool(threads({}, {.pin_each = true}), {.workers = 1});
  std::vector<int> of_blocking_thread;
  pool.post([&] { pool.post([&] { of_blocking_thread = cores(); }, {.blocking = true}); });
  pool.drain();
  EXPECT_EQ(of_blocking_thread, all) << "though a pinned worker started it";
}

TEST(TimerThread, DoesNotInheritTheCoreOfAPinnedOwner) {
  std::jthread([all = detail::cores_of_this_thread()] {
    std::atomic<std::size_t> cores_of_timer = 0;
    const auto clock = [&] {
      std::array<char, 16> name{};
      pthread_getname_np(pthread_self(), name.data(), name.size());
      if (name.data() == std::string("offstage-timer"))
        cores_of_timer = detail::cores_of_this_thread().size();
      return steady_milliseconds();
    };
    Pool pool(threads(tasks()), {.workers = 1, .clock = clock});
    ASSERT_TRUE(detail::keep_this_thread_on(std::span(all).first(1)));
    pool.submit<Hold>({}, {.deadline = 1h});
    wait_until([&] { return cores_of_timer != 0; });
    EXPECT_EQ(cores_of_timer, all.size());
  }).join();
}

TEST(ThreadOptions, ThatTheSystemRefusesAreLogged) {
  LogBook book;
  Pool pool(threads(tasks(), {.cores = {1'000'000}}), {.workers = 1, .log = book.log()});
  EXPECT_EQ(pool.submit<Ticket>({}).get(), 1);
  EXPECT_THAT(book.warnings(), ElementsAre(HasSubstr("offstage-0: its choice of cores")));
}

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

TEST(WithNoMoreThreads, BlockingJobsFailOnlyUntilThereAre) {
  Pool pool(threads(tasks()), {.workers = 1, .log = nullptr});
  const auto run = [&] { return outcome(pool.submit<Ticket>({}, {.blocking = true}).get()); };
  std::optional<NoThreads> shortage(std::in_place);
  EXPECT_EQ(run(), "unavailable");
  EXPECT_EQ(pool.submit<Ticket>({}).get(), 1);
  shortage.reset();
  pump_until(pool, [&] { return run() == "ok"; });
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
