#include "port/tiny_jobs.hpp"

#include "conformance/suite.hpp"

namespace test {
namespace {

/// Whether a thread would stand aside within that many jobs.
bool stands_aside(bool follows_senior, int jobs, const std::function<void()>& job) {
  const detail::Lane lane{.follows_senior = follows_senior};
  detail::TinyJobs tiny_jobs;
  int runs = 0;
  for (int given = 1; given <= jobs; ++given) {
    const bool should = tiny_jobs.run(lane, [&] { ++runs, job(); });
    EXPECT_EQ(runs, given);
    if (should) return true;
  }
  return false;
}

TEST(TinyJobs, NoThreadStandsAsideFromLongJobsOrForAJunior) {
  EXPECT_FALSE(stands_aside(true, 40, [] { std::this_thread::sleep_for(1ms); }));
  EXPECT_FALSE(stands_aside(false, 1000, [] {}));
}

TEST(TinyJobs, EveryWorkerComesBackForTheLongJobsBehindAFlood) {
  constexpr int workers = 4;
  Pool pool{threads(tasks()), {.workers = workers}};
  for (int round = 0; round < 10; ++round) {
    Outcomes outcomes;
    std::atomic<int> arrived = 0;
    for (int job = 0; job < 3000; ++job) pool.submit([] {});
    for (int job = 0; job < workers; ++job) {
      pool.submit([&] {
            ++arrived;
            wait_until([&] { return arrived == workers; });
          })
          .then(outcomes.note());
    }
    pool.drain();
    ASSERT_THAT(outcomes, AllOf(SizeIs(workers), Each("ok")));
  }
}

TEST(TinyJobs, APoolEndsInTheMiddleOfAFlood) {
  for (int round = 0; round < 10; ++round) {
    Pool pool{threads(tasks()), {.workers = 4}};
    Outcomes outcomes;
    for (int job = 0; job < 3000; ++job) pool.submit([] {}).then(outcomes.note());
    pool.terminate();
    ASSERT_THAT(outcomes, AllOf(SizeIs(3000), Each(testing::AnyOf("ok", "terminated"))));
  }
}

}  // namespace
}  // namespace test
