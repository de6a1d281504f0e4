#include <stdexcept>
#include <thread>

#include "conformance/suite.hpp"

namespace test {
namespace {

/// Returns when every job submitted so far to a one-worker pool has finished. Runs no callback.
void let_finish(Pool& pool) { ASSERT_TRUE(pool.submit<Echo>({}).get()); }

TEST_P(EveryPort, RunsCallbacksInPumpAndNowhereElse) {
  Pool pool = make_pool();
  auto settled = pool.submit<Echo>({});
  pool.submit<Echo>({}).then(outcomes.note());
  let_finish(pool);
  ASSERT_TRUE(settled.settled());
  settled.then(outcomes.note());
  EXPECT_THAT(outcomes, IsEmpty());
  EXPECT_EQ(pool.pump(), 2);
  EXPECT_THAT(outcomes, ElementsAre("ok", "ok"));
  EXPECT_EQ(pool.pump(), 0);
}

TEST_P(EveryPort, SpreadsABurstOverPumpsByTheirBudget) {
  Pool pool = make_pool({.workers = 1, .clock = time.clock()});
  std::vector<int> order;
  for (int i = 0; i < 8; ++i) {
    pool.submit<Echo>({.number = i}).then([&](Result<Echo::Response> echoed) {
      order.push_back(echoed.value().number);
      time.advance(0.25);
    });
  }
  let_finish(pool);
  EXPECT_EQ(pool.pump(1ms), 4);
  EXPECT_EQ(pool.pump(0ms), 1) << "a pump always makes headway";
  EXPECT_EQ(pool.pump(1ms), 3);
  EXPECT_THAT(order, ElementsAre(0, 1, 2, 3, 4, 5, 6, 7));
}

TEST_P(EveryPort, EndsAPumpThoughCallbacksKeepSubmitting) {
  Pool pool = make_pool();
  int rounds = 0;
  std::function<void()> again = [&] {
    pool.submit<Echo>({})
        .then([&](const auto&) {
          ++rounds;
          again();
        })
        .cancel();
  };
  again();
  pump_until(pool, [&] { return rounds > 0; });
  EXPECT_LE(rounds, 2);
}

TEST_P(EveryPort, KeepsTheRestWhenACallbackThrows) {
  Pool pool = make_pool();
  pool.submit<Echo>({}).then([](const auto&) { throw std::runtime_error("from a callback"); });
  pool.submit<Echo>({}).then(outcomes.note());
  let_finish(pool);
  EXPECT_THROW(pool.pump(), std::runtime_error);
  EXPECT_EQ(pool.pump(), 1);
  EXPECT_THAT(outcomes, ElementsAre("ok"));
}

TEST_P(EveryPort, LetsACallbackPumpAndBlock) {
  Pool pool = make_pool();
  pool.submit<Echo>({}).then([&](const auto&) {
    EXPECT_EQ(pool.submit<Ticket>({}).get(), 1);
    pool.pump();
    outcomes.emplace_back("outer");
  });
  pool.submit<Echo>({}).then(outcomes.note());
  pool.drain();
  EXPECT_THAT(outcomes, ElementsAre("ok", "outer"));
}

TEST_P(EveryPort, TakesLargeAndMoveOnlyCallbacks) {
  Pool pool = make_pool();
  int sum = 0;
  const std::array<int, 20> medium{1};
  const std::array<int, 2000> huge{20};
  pool.submit<Echo>({}).then([&sum, medium](const auto&) { sum += medium[0]; });
  pool.submit<Echo>({}).then([&sum, huge](const auto&) { sum += huge[0]; });
  pool.submit<Echo>({}).then(
      [&sum, box = std::make_unique<int>(300)](const auto&) { sum += *box; });
  pool.drain();
  EXPECT_EQ(sum, 321);
}

TEST_P(EveryPort, DeliversSeveralPoolsThroughOneInbox) {
  Inbox inbox;
  Pool first = make_pool({.workers = 1, .inbox = &inbox});
  Pool second = make_pool({.workers = 1, .inbox = &inbox});
  first.submit<Echo>({}).then(outcomes.note());
  second.submit<Fail>({}).then(outcomes.note());
  let_finish(first);
  let_finish(second);
  EXPECT_EQ(inbox.pump(), 2);
  EXPECT_THAT(outcomes, testing::UnorderedElementsAre("ok", "task_failed"));
}

TEST_P(EveryPort, NeedsNoPumpButThoseThatTheWakeUpHookAsksFor) {
  std::atomic<int> wakes = 0;
  Pool pool = make_pool({.workers = 2, .wake = [&] { ++wakes; }});
  const auto serve_until = [&](std::size_t count) {
    while (outcomes.size() < count) {
      wait_until([&] { return wakes > 0; });
      ASSERT_EQ(wakes.exchange(0), 1) << "one wake-up between pumps";
      pool.pump(0ms);
    }
  };
  for (int i = 0; i < 200; ++i) pool.submit<Triangle>({.up_to = 3}).then(outcomes.note());
  serve_until(200);
  pool.submit<Hold>({}).then(outcomes.note()).cancel();
  serve_until(201);
}

TEST_P(EveryPort, WaitsForSomethingToPump) {
  Pool pool = make_pool();
  let_finish(pool);
  pool.pump();
  EXPECT_FALSE(pool.inbox().wait(1ms));
  pool.submit<Echo>({}).then(outcomes.note());
  while (outcomes.empty()) {
    ASSERT_TRUE(pool.inbox().wait());
    pool.pump();
  }
}

}  // namespace
}  // namespace test
