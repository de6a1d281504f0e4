// Urgent work goes first: past a task of steps, and in a pump that asks for it.

#include "conformance/suite.hpp"
#include "support/signals.hpp"

namespace test {
namespace {

constexpr JobOptions urgent{.priority = 1};

TEST_P(EveryPort, LetsStepsGiveWayToAMoreUrgentJobAndThenGoOn) {
  for (const int send_ahead : {0, 2}) {
    Pool pool = make_pool({.workers = 1, .send_ahead = send_ahead});
    const Flag done;
    auto hold = started(pool, pool.submit<Hold>({done.path}));
    auto equal = pool.submit<Echo>({});
    for (int number = 0; number < 5; ++number) {
      EXPECT_EQ(pool.submit<Echo>({.number = number}, urgent).get().value().number, number);
    }
    EXPECT_FALSE(hold.settled());
    EXPECT_FALSE(equal.settled());
    done.raise();
    EXPECT_EQ(outcome(hold.get()), "ok");
    EXPECT_EQ(outcome(equal.get()), "ok");
  }
}

TEST_P(EveryPort, LetsStepsGiveWayWhenEitherJobIsReprioritised) {
  Pool pool = make_pool();
  auto hold = started(pool, pool.submit<Hold>({}));
  auto promoted = pool.submit<Echo>({});
  auto left = pool.submit<Echo>({});
  promoted.reprioritize(1);
  EXPECT_EQ(outcome(promoted.get()), "ok");
  EXPECT_FALSE(left.settled());
  hold.reprioritize(-1);
  EXPECT_EQ(outcome(left.get()), "ok");
}

TEST_P(EveryPort, GoesBackToAPausedJobThatBecomesTheMostUrgent) {
  for (const bool is_raised : {true, false}) {
    Pool pool = make_pool();
    const Flag done;
    auto paused = started(pool, pool.submit<Hold>({done.path}));
    auto endless = started(pool, pool.submit<Hold>({}, urgent));
    done.raise();
    is_raised ? paused.reprioritize(2) : endless.reprioritize(-1);
    pump_until(pool, [&] { return paused.settled(); });
    EXPECT_EQ(outcome(paused.get()), "ok");
  }
}

TEST_P(EveryPort, GivesAJobThatOvertakesItsOwnLocals) {
  Pool pool = make_pool();
  EXPECT_EQ(pool.submit<Ticket>({}).get(), 1);
  auto hold = started(pool, pool.submit<Hold>({}));
  EXPECT_EQ(pool.submit<Ticket>({}, urgent).get(), 1);
  hold.cancel();
  EXPECT_EQ(pool.submit<Ticket>({}, {.priority = -1}).get(), 3) << "the hold took the second";
}

TEST_P(EveryPort, EndsACancelledJobThatHasGivenWayWhileTheOtherGoesOn) {
  Pool pool = make_pool();
  std::vector<Job<Empty>> holds(3);
  for (int priority = 0; priority < 3; ++priority) {
    holds[priority] = started(pool, pool.submit<Hold>({}, {.priority = priority}));
  }
  EXPECT_EQ(pool.stats().active, 3);
  holds[1].cancel();
  EXPECT_EQ(outcome(holds[1].get()), "canceled");
  pool.terminate();
  EXPECT_EQ(outcome(holds[0].get()), "terminated");
  EXPECT_EQ(outcome(holds[2].get()), "terminated");
}

TEST_P(EveryPort, KeepsNoMoreThan64JobsPausedOnOneWorker) {
  Pool pool = make_pool();
  std::vector<Job<Empty>> holds;
  for (int priority = 0; priority <= 64; ++priority) {
    holds.push_back(started(pool, pool.submit<Hold>({}, {.priority = priority})));
  }
  auto waiting = pool.submit<Echo>({}, {.priority = 99});
  for (int look = 0; look < 20; ++look) pool.pump(), pause_owner();
  EXPECT_EQ(pool.queued(), 1);
  holds[7].cancel();
  EXPECT_EQ(outcome(waiting.get()), "ok");
}

TEST_P(EveryPort, CountsAPauseAsNeitherRunTimeNorAgainstARunLimit) {
  Pool pool = make_pool({.workers = 1, .clock = time.clock()});
  const Flag first_done;
  const Flag second_done;
  auto first = started(pool, pool.submit<Hold>({first_done.path}, {.run_limit = 10ms}));
  time.advance(4);
  auto second = started(pool, pool.submit<Hold>({second_done.path}, {.priority = 1, .label = "z"}));
  time.advance(1000);
  second_done.raise();
  EXPECT_EQ(outcome(second.get()), "ok");
  first_done.raise();
  EXPECT_EQ(outcome(first.get()), "ok");
  const Stats stats = pool.stats();
  ASSERT_THAT(stats.tasks, SizeIs(2));
  EXPECT_NEAR(stats.tasks[0].run_ms.p50, 4, 0.2);
  EXPECT_NEAR(stats.tasks[1].run_ms.p50, 1000, 40);
}

TEST_P(EveryPort, KeepsARunLimitAfterAPause) {
  Pool pool = make_pool({.workers = 1, .clock = time.clock()});
  auto hold = started(pool, pool.submit<Hold>({}, {.run_limit = 10ms}));
  ASSERT_TRUE(pool.submit<Echo>({}, urgent).get());
  pump_until(pool, [&] { return time.advance(1), hold.settled(); });
  EXPECT_EQ(outcome(hold.get()), "timed_out");
}

TEST_P(EveryPort, DeliversByPriorityWhenAskedTo) {
  Pool pool = make_pool();
  std::vector<int> order;
  const auto finish = [&](int number, int priority) {
    pool.submit<Echo>({}, {.priority = priority}).then([&order, number](const auto&) {
      order.push_back(number);
    });
    // It runs no callback, so the job waits in the inbox.
    ASSERT_TRUE(pool.submit<Echo>({}, {.priority = priority}).get());
  };
  for (int number = 0; number < 6; ++number) finish(number, number == 4 ? 1 : 0);
  pool.pump(0ms, Delivery::by_priority);
  pool.pump(0ms, Delivery::by_priority);
  finish(6, 1000);
  pool.pump(0ms, Delivery::by_priority);
  finish(7, 1000);
  pool.pump();
  EXPECT_THAT(order, ElementsAre(4, 0, 6, 1, 2, 3, 5, 7));
}

}  // namespace
}  // namespace test
