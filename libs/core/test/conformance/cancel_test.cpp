#include <memory>

#include "conformance/suite.hpp"

namespace test {
namespace {

TEST_P(EveryPort, DropsCancelledJobsFromTheQueueWithoutAWorker) {
  Pool pool = make_pool();
  auto blocker = occupy(pool);
  std::vector<Job<int>> jobs(10'000);
  for (int i = 0; i < 10'000; ++i) {
    jobs[i] = pool.submit<Ticket>({}, {.priority = i % 7}).then(outcomes.note());
  }
  EXPECT_EQ(pool.queued(), 10'000);
  for (auto& job : jobs) job.cancel();
  EXPECT_EQ(pool.queued(), 0);
  EXPECT_TRUE(jobs.back().settled());
  EXPECT_THAT(outcomes, IsEmpty()) << "callbacks wait for the pump";
  pool.pump();
  EXPECT_THAT(outcomes, AllOf(SizeIs(10'000), Each("canceled")));
  blocker.cancel();
  EXPECT_EQ(pool.submit<Ticket>({}).get(), 2) << "none of them ran";
}

TEST_P(EveryPort, FreesACancelledRequestAtOnce) {
  Pool pool = make_pool();
  auto blocker = occupy(pool);
  const auto probe = std::make_shared<int>();
  auto job = pool.submit([probe] {});
  EXPECT_EQ(probe.use_count(), 2);
  job.cancel();
  EXPECT_EQ(probe.use_count(), 1);
}

TEST_P(EveryPort, CompletesTheNextJobAfterAQueuedAndThenTheRunningOneAreCancelled) {
  Pool pool = make_pool();
  auto running = occupy(pool);
  auto queued = pool.submit<Ticket>({});
  auto last = pool.submit<Ticket>({});
  queued.cancel();
  running.cancel();
  EXPECT_EQ(last.get(), 2) << "the running job cleaned up, and the worker's state survived";
  EXPECT_EQ(outcome(running.get()), "canceled");
  EXPECT_EQ(outcome(queued.get()), "canceled");
  EXPECT_THAT(book.warnings(), IsEmpty());
}

TEST_P(EveryConcurrentPort, StopsAPollingTaskInMidRun) {
  Pool pool = make_pool();
  auto job = started(pool, pool.submit<Block>({}));
  job.cancel();
  EXPECT_EQ(outcome(job.get()), "canceled");
  EXPECT_EQ(pool.submit<Ticket>({}).get(), 2);
}

TEST_P(EveryConcurrentPort, KeepsTheWorkerBusyUntilATaskThatNeverPollsEnds) {
  Pool pool = make_pool();
  const Flag may_end;
  auto job = started(pool, pool.submit<Block>({may_end.path, false}));
  job.cancel();
  pool.pump();
  EXPECT_EQ(pool.stats().active, 1);
  may_end.raise();
  EXPECT_EQ(outcome(job.get()), "canceled");
}

TEST_P(EveryPort, DeliversCanceledThoughTheValueWasOnItsWay) {
  Pool pool = make_pool();
  auto job = pool.submit<Echo>({}).then(outcomes.note());
  ASSERT_TRUE(pool.submit<Echo>({}).get()) << "one worker, so the first has finished";
  job.cancel();
  pool.drain();
  EXPECT_THAT(outcomes, ElementsAre("canceled"));
  EXPECT_EQ(pool.stats().canceled, 1);
  EXPECT_EQ(pool.stats().completed, 1);
}

TEST_P(EveryPort, IgnoresASecondCancelAndOneAfterSettling) {
  Pool pool = make_pool();
  auto twice = occupy(pool).then(outcomes.note());
  twice.cancel();
  twice.cancel();
  auto done = pool.submit<Echo>({.number = 7});
  pool.drain();
  done.cancel();
  done.reprioritize(3);
  twice.cancel();
  pool.pump();
  EXPECT_THAT(outcomes, ElementsAre("canceled"));
  EXPECT_EQ(done.get().value().number, 7);
  EXPECT_EQ(pool.stats().canceled, 1);
}

TEST_P(EveryPort, RunsNoCallbackOfAClearedScope) {
  Pool pool = make_pool();
  Scope scope;
  const auto probe = std::make_shared<int>();
  const auto never = [probe](const auto&) { ADD_FAILURE() << "a callback ran"; };

  scope.add(pool.submit<Chatter>({5})).on_progress(never).then(never);
  ASSERT_TRUE(pool.submit<Echo>({}).get()) << "so the first has finished, undelivered";
  scope.add(pool.submit<Hold>({})).on_progress(never).then(never);
  auto kept = scope.add(pool.submit<Ticket>({}));
  scope.clear();
  EXPECT_EQ(probe.use_count(), 2) << "their captures are gone too";
  kept.then(never);
  pool.drain();
  EXPECT_EQ(pool.stats().canceled, 3);

  scope.add(pool.submit<Echo>({})).then(outcomes.note());
  pool.drain();
  EXPECT_THAT(outcomes, ElementsAre("ok")) << "the scope can be used again";
}

TEST_P(EveryPort, MovesJobsWithTheirScope) {
  Pool pool = make_pool();
  auto blocker = occupy(pool);
  std::vector<Scope> scopes;
  for (int i = 0; i < 20; ++i) {
    Scope& scope = scopes.emplace_back();
    for (int j = 0; j < 3; ++j) scope.add(pool.submit<Echo>({})).then(outcomes.note());
  }
  scopes.erase(scopes.begin(), scopes.begin() + 5);
  EXPECT_EQ(pool.queued(), 45);
  blocker.cancel();
  pool.drain();
  EXPECT_THAT(outcomes, AllOf(SizeIs(45), Each("ok")));
}

TEST_P(EveryPort, LetsACallbackDestroyItsOwnScope) {
  Pool pool = make_pool();
  auto scope = std::make_unique<Scope>();
  const std::string capture(100, 'x');
  std::string seen;
  scope->add(pool.submit<Hold>({})).then(outcomes.note()).on_progress([&, capture](Progress) {
    scope.reset();
    seen = capture;
  });
  scope->add(pool.submit<Echo>({})).then(outcomes.note());
  pool.drain();
  EXPECT_EQ(seen, capture);
  EXPECT_THAT(outcomes, IsEmpty());
}

}  // namespace
}  // namespace test
