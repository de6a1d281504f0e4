#include "conformance/suite.hpp"

namespace test {
namespace {

TEST_P(EveryPort, CountsQueueTimeAgainstADeadlineButNotARunLimit) {
  Pool pool = make_pool({.workers = 1, .clock = time.clock()});
  const Flag may_end;
  auto blocker = occupy(pool);
  auto with_deadline = pool.submit<Ticket>({}, {.deadline = 1s});
  auto with_run_limit = pool.submit<Hold>({may_end.path}, {.run_limit = 1s});

  time.advance(5000);
  blocker.cancel();
  with_run_limit = started(pool, std::move(with_run_limit));
  time.advance(10);
  may_end.raise();

  EXPECT_EQ(outcome(with_run_limit.get()), "ok");
  EXPECT_EQ(with_deadline.get().error(),
            (Error{ErrorCode::timed_out, "test.ticket missed its deadline"}));
  EXPECT_EQ(pool.submit<Ticket>({}).get(), 3) << "the late job never ran";
  EXPECT_EQ(pool.stats().failed, 1);
}

TEST_P(EveryPort, FailsAQueuedJobAtItsDeadlineWithoutAWorker) {
  Pool pool = make_pool({.workers = 1, .clock = time.clock()});
  auto blocker = occupy(pool);
  pool.submit<Echo>({}, {.deadline = 1h}).then(outcomes.note());
  time.advance(3'599'999);
  pool.pump();
  EXPECT_THAT(outcomes, IsEmpty());
  time.advance(1);
  pool.pump();
  EXPECT_THAT(outcomes, ElementsAre("timed_out"));
  EXPECT_EQ(pool.queued(), 0);
}

TEST_P(EveryPort, StopsARunningJobAtEitherLimit) {
  Pool pool = make_pool({.workers = 1, .clock = time.clock()});
  auto limited = started(pool, pool.submit<Hold>({}, {.deadline = 2h, .run_limit = 1h}));
  time.advance(3'600'000);
  EXPECT_EQ(limited.get().error(), (Error{ErrorCode::timed_out, "test.hold passed its run limit"}));
  auto late = started(pool, pool.submit<Hold>({}, {.deadline = 1h, .run_limit = 2h}));
  time.advance(3'600'000);
  EXPECT_EQ(late.get().error().message, "test.hold missed its deadline");
  EXPECT_EQ(pool.submit<Ticket>({}).get(), 3) << "both stopped by themselves, on the one worker";
}

TEST_P(EveryPort, NeverStartsAJobWhoseDeadlineHasAlreadyPassed) {
  Pool pool = make_pool({.workers = 1, .clock = time.clock()});
  EXPECT_EQ(outcome(pool.submit<Ticket>({}, {.deadline = 0ms}).get()), "timed_out");
  EXPECT_EQ(outcome(pool.submit<Ticket>({}, {.deadline = -5ms}).get()), "timed_out");
  EXPECT_EQ(pool.submit<Ticket>({}).get(), 1);
}

TEST_P(EveryConcurrentPort, EnforcesALimitWhileNobodyPumps) {
  Pool pool = make_pool();
  const Flag next_ran;
  auto job = pool.submit<Block>({}, {.run_limit = 5ms});
  pool.submit<Touch>({next_ran.path});
  wait_until([&] { return next_ran.raised(); });
  EXPECT_EQ(outcome(job.get()), "timed_out");
}

TEST_P(EveryConcurrentPort, ReportsATimeOutThoughTheTaskIgnoresIt) {
  Pool pool = make_pool({.workers = 1, .clock = time.clock()});
  const Flag may_end;
  auto job = started(pool, pool.submit<Block>({may_end.path, false}, {.run_limit = 1h}));
  time.advance(3'600'000);
  pump_until(pool, [&] { return job.settled(); });
  job.then(outcomes.note());
  pool.pump();
  EXPECT_THAT(outcomes, ElementsAre("timed_out"));
  EXPECT_EQ(pool.stats().active, 1);
  may_end.raise();
  pool.drain();
  EXPECT_THAT(outcomes, SizeIs(1));
  EXPECT_EQ(pool.stats().failed, 1);
}

}  // namespace
}  // namespace test
