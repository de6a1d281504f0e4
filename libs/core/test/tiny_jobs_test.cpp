#include "port/tiny_jobs.hpp"

#include "conformance/suite.hpp"

namespace test {
namespace {

using Moment = std::chrono::steady_clock::time_point;

/// Whether a thread would stand aside within 40 jobs of that length.
bool stands_aside(bool follows_senior, std::chrono::nanoseconds length) {
  const detail::Lane lane{.follows_senior = follows_senior};
  Moment now;
  detail::TinyJobs tiny_jobs([&] { return now; });
  for (int job = 0; job < 40; ++job) {
    if (tiny_jobs.run(lane, [&] { now += length; })) return true;
  }
  return false;
}

TEST(TinyJobs, OnlyAJuniorThreadStandsAsideAndOnlyFromTinyJobs) {
  EXPECT_TRUE(stands_aside(true, 100ns));
  EXPECT_FALSE(stands_aside(true, 1us));
  EXPECT_FALSE(stands_aside(false, 100ns));
}

TEST(TinyJobs, AThreadThatSharesThemStandsByAndComesBackWhenTheOtherFallsBehind) {
  std::atomic<bool> time_passes = false;
  std::atomic<int> readings = 0;
  const auto now = [&] { return Moment((++readings) * (time_passes ? 1us : 0us)); };
  Pool pool{detail::threads_timed_by({}, now), {.workers = 2}};

  // Each job ends only when the next has begun, so the two threads take turns.
  constexpr int jobs = 100;
  std::atomic<int> begun = 0;
  for (int job = 0; job < jobs; ++job) {
    pool.submit([&] {
      const int place = ++begun;
      while (place < jobs && begun == place) std::this_thread::yield();
    });
  }
  // A job reads the clock twice at most. A thread that stands by reads it until time passes.
  wait_until([&] { return readings > 10 * jobs || begun == jobs; });
  EXPECT_LT(begun, jobs) << "no thread stood aside";
  time_passes = true;
  pool.drain();
  EXPECT_EQ(begun, jobs);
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
