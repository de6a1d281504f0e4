#include <filesystem>
#include <memory>

#include "conformance/suite.hpp"

namespace test {
namespace {

TEST_P(EveryPort, SettlesEveryOpenJobInTerminate) {
  Pool pool = make_pool({.workers = 2});
  occupy(pool).then(outcomes.note());
  occupy(pool).then(outcomes.note());
  for (int i = 0; i < 47; ++i) pool.submit<Echo>({}).then(outcomes.note());
  auto kept = pool.submit<Echo>({});

  EXPECT_FALSE(pool.terminated());
  pool.terminate();
  EXPECT_TRUE(pool.terminated());
  EXPECT_THAT(outcomes, AllOf(SizeIs(49), Each("terminated")));
  EXPECT_EQ(kept.get().error(), (Error{ErrorCode::terminated, "pool terminated"}));

  pool.terminate();
  EXPECT_EQ(pool.pump(), 0);
  const Stats stats = pool.stats();
  EXPECT_EQ(stats.queued + stats.active, 0);
  EXPECT_EQ(stats.canceled, 50);
  EXPECT_THAT(book.warnings(), IsEmpty());
}

TEST_P(EveryPort, DeliversWhatHadAlreadyEndedInTerminate) {
  Pool pool = make_pool();
  pool.submit<Echo>({}).then(outcomes.note());
  ASSERT_TRUE(pool.submit<Echo>({}).get());
  pool.submit<Hold>({}).then(outcomes.note()).cancel();
  pool.terminate();
  EXPECT_THAT(outcomes, ElementsAre("ok", "canceled"));
}

TEST_P(EveryPort, RefusesJobsAfterTerminate) {
  Pool pool = make_pool();
  pool.terminate();
  auto job = pool.submit<Echo>({});
  EXPECT_TRUE(job.settled());
  EXPECT_EQ(outcome(job.get()), "terminated");
  EXPECT_EQ(outcome(pool.submitter().submit<Echo>({}, outcomes.note())), "terminated");
}

TEST_P(EveryPort, LeavesOtherPoolsOfItsInboxAloneInTerminate) {
  Inbox inbox;
  Pool ending = make_pool({.workers = 1, .inbox = &inbox});
  Pool staying = make_pool({.workers = 1, .inbox = &inbox});
  ending.submit<Hold>({}).then(outcomes.note());
  staying.submit<Echo>({}).then(outcomes.note());
  ASSERT_TRUE(staying.submit<Echo>({}).get());
  ending.terminate();
  EXPECT_THAT(outcomes, ElementsAre("terminated"));
  inbox.pump();
  EXPECT_THAT(outcomes, ElementsAre("terminated", "ok"));
}

TEST_P(EveryPort, RunsNoCallbackInItsDestructorAndLetsHandlesOutliveIt) {
  const auto probe = std::make_shared<int>();
  Scope scope;
  Job<Echo::Response> finished;
  Job<Empty> running;
  Job<int> queued;
  {
    Pool pool = make_pool();
    finished = pool.submit<Echo>({.text = std::string(99, 'x')});
    pump_until(pool, [&] { return finished.settled(); });
    running = scope.add(occupy(pool));
    queued = pool.submit<Ticket>({});
    pool.submit<Echo>({}).then([probe](const auto&) { ADD_FAILURE() << "a callback ran"; });
  }
  EXPECT_EQ(finished.get().value().text, std::string(99, 'x'));
  running.cancel();
  EXPECT_EQ(outcome(running.get()), "terminated");
  queued.then([probe](const auto&) { ADD_FAILURE() << "nobody can pump"; });
  EXPECT_EQ(probe.use_count(), 1);
}

TEST_P(EveryPort, LetsACallbackTerminateOrDestroyThePool) {
  for (const bool destroy : {false, true}) {
    outcomes.clear();
    std::optional pool = make_pool();
    pool->submit<Echo>({}).then([&](const auto&) { destroy ? pool.reset() : pool->terminate(); });
    pool->submit<Hold>({}).then(outcomes.note());
    pool->drain();
    EXPECT_THAT(outcomes, AllOf(SizeIs(destroy ? 0 : 1), Each("terminated")));
  }
}

TEST_P(EveryPort, LetsACallbackInTerminateBlockOnAWhole) {
  Pool pool = make_pool();
  auto blocker = occupy(pool);
  Job<std::tuple<int>> whole;
  pool.submit<Echo>({}).then([&](const auto&) { outcomes.push_back(outcome(whole.get())); });
  whole = when_all(pool.submit<Ticket>({}));
  pool.submit<Echo>({}).then(outcomes.note());
  pool.terminate();
  EXPECT_THAT(outcomes, ElementsAre("terminated", "terminated"));
}

TEST_P(EveryPort, RunsNoMoreOfTerminatesCallbacksOnceOneDestroysThePool) {
  std::optional pool = make_pool();
  for (int i = 0; i < 3; ++i) {
    pool->submit<Hold>({}).then([&](const auto& result) {
      outcomes.push_back(outcome(result));
      pool.reset();
    });
  }
  pool->terminate();
  EXPECT_THAT(outcomes, ElementsAre("terminated"));
}

TEST_P(EveryPort, LeavesNoThreadOrDescriptorBehind) {
#ifndef __linux__
  GTEST_SKIP() << "only Linux has a /proc to count in";
#endif
  const auto in_use = [] {
    const auto entries = [](const char* folder) {
      return std::ranges::distance(std::filesystem::directory_iterator(folder));
    };
    return std::pair(entries("/proc/self/task"), entries("/proc/self/fd"));
  };
  const auto cycle = [&](int cancels) {
    Pool pool = make_pool({.workers = 3});
    for (int i = 0; i < cancels; ++i) occupy(pool).cancel();
    pool.submit<Hold>({}, {.deadline = 1h});
  };
  // A sanitizer starts a thread of its own along with the first of ours.
  cycle(1);
  const auto before = in_use();
  cycle(1000);
  // A thread that has been joined may stay listed for a moment.
  wait_until([&] { return in_use().first <= before.first; });
  EXPECT_EQ(in_use().second, before.second);
}

}  // namespace
}  // namespace test
