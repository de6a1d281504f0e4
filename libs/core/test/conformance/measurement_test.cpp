#include "conformance/suite.hpp"

namespace test {
namespace {

/// Has one job wait and then run for exactly these times, on a pool with one worker.
void time_a_job(Pool& pool, FakeClock& time, double queue_ms, double run_ms) {
  const Flag first_may_end;
  const Flag may_end;
  // This one adds a sample of its own: no wait, and a run as long as the other's wait.
  started(pool, pool.submit<Hold>({first_may_end.path}));
  auto job = pool.submit<Hold>({may_end.path});
  time.advance(queue_ms);
  first_may_end.raise();
  job = started(pool, std::move(job));
  time.advance(run_ms);
  may_end.raise();
  pool.drain();
}

TEST_P(EveryPort, BalancesItsCountsOnceDrained) {
  Pool pool = make_pool({.workers = 3});
  for (int i = 0; i < 25; ++i) pool.submit<Echo>({});
  for (int i = 0; i < 4; ++i) pool.submit<Fail>({});
  for (int i = 0; i < 7; ++i) pool.submit<Hold>({}).cancel();
  pool.drain();
  const Stats stats = pool.stats();
  EXPECT_EQ(stats.completed, 25);
  EXPECT_EQ(stats.failed, 4);
  EXPECT_EQ(stats.canceled, 7);
  EXPECT_EQ(stats.queued, 0);
  EXPECT_EQ(stats.active, 0);
  EXPECT_EQ(stats.workers, 3);
  EXPECT_EQ(stats.idle, 3);
}

TEST_P(EveryPort, GivesExactMeansOverTheLatest64Jobs) {
  Pool pool = make_pool({.workers = 1, .clock = time.clock()});
  EXPECT_EQ(pool.stats().average_queue_ms, 0);
  EXPECT_EQ(pool.stats().average_run_ms, 0);

  time_a_job(pool, time, 128, 64);
  EXPECT_EQ(pool.stats().average_queue_ms, (0 + 128) / 2);
  EXPECT_EQ(pool.stats().average_run_ms, (128 + 64) / 2);

  for (int i = 3; i <= 64; ++i) pool.submit<Echo>({});
  pool.drain();
  EXPECT_EQ(pool.stats().average_queue_ms, 2);
  EXPECT_EQ(pool.stats().average_run_ms, 3);

  ASSERT_TRUE(pool.submit<Echo>({}).get());
  EXPECT_EQ(pool.stats().average_run_ms, 1) << "sample 65 pushes out sample 1";
  EXPECT_EQ(pool.stats().average_queue_ms, 2);
  ASSERT_TRUE(pool.submit<Echo>({}).get());
  EXPECT_EQ(pool.stats().average_queue_ms, 0);
  EXPECT_EQ(pool.stats().longest_queue_ms, 128);
}

TEST_P(EveryPort, TimesOnlySuccessesAndNotTheWaitForThePump) {
  Pool pool = make_pool({.workers = 1, .clock = time.clock()});
  auto canceled = occupy(pool);
  time.advance(500);
  canceled.cancel();
  pool.submit<Echo>({}).then(outcomes.note());
  ASSERT_FALSE(pool.submit<Fail>({}).get());
  time.advance(1000);
  pool.drain();
  EXPECT_EQ(pool.stats().completed, 1);
  EXPECT_EQ(pool.stats().average_run_ms, 0);
}

TEST_P(EveryPort, ReportsNoDurationsWithoutAClock) {
  Pool pool = make_pool({.workers = 1, .clock = nullptr});
  time_a_job(pool, time, 1, 1);
  const Stats stats = pool.stats();
  EXPECT_EQ(stats.completed, 2);
  EXPECT_EQ(stats.average_queue_ms + stats.average_run_ms + stats.longest_queue_ms, 0);
}

TEST_P(EveryPort, KeepsCountsAndPercentilesForEachTask) {
  Pool pool = make_pool({.workers = 1, .clock = time.clock()});
  for (int i = 0; i < 24; ++i) time_a_job(pool, time, 10, 3);
  time_a_job(pool, time, 10, 700);
  pool.submit<Fail>({});
  pool.submit<Echo>({});
  pool.submit<Echo>({}).cancel();
  pool.drain();

  const std::vector<TaskStats> tasks = pool.stats().tasks;
  ASSERT_THAT(tasks, SizeIs(3));
  const auto counts = [](const TaskStats& task) {
    return std::tuple(task.name, task.completed, task.failed, task.canceled);
  };
  EXPECT_EQ(counts(tasks[0]), std::tuple("test.echo", 1U, 0U, 1U));
  EXPECT_EQ(counts(tasks[1]), std::tuple("test.fail", 0U, 1U, 0U));
  EXPECT_EQ(counts(tasks[2]), std::tuple("test.hold", 50U, 0U, 0U));
  EXPECT_EQ(tasks[2].queue_ms.p50, 0);
  EXPECT_NEAR(tasks[2].queue_ms.p99, 10, 0.32);
  EXPECT_NEAR(tasks[2].run_ms.p50, 10, 0.32);
  EXPECT_NEAR(tasks[2].run_ms.p99, 700, 22);
  EXPECT_EQ(tasks[1].run_ms.p99, 0);
}

TEST_P(EveryPort, PrintsItsOverlayLine) {
  Pool pool = make_pool({.workers = 1, .clock = time.clock()});
  time_a_job(pool, time, 18.4, 4.2);
  auto running = occupy(pool);
  pool.submit<Echo>({});
  EXPECT_EQ(overlay_line(pool.stats()),
            "workers  1w · 1 active · 1 queued · 2 done · q 9.2ms · run 11.3ms");
}

}  // namespace
}  // namespace test
