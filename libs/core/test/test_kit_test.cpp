#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <offstage/test_kit.hpp>
#include <set>

#include "support/helpers.hpp"
#include "support/tasks.hpp"

namespace test {
namespace {

using offstage::Pool;
using offstage::test_kit::ManualClock;
using offstage::test_kit::shuffled;

/// Each result's number, and a dot for each pump.
std::string history(std::uint64_t seed, int jobs, bool with_pumps) {
  std::string seen;
  Pool pool(shuffled(tasks(), seed), {.workers = 3, .clock = ManualClock()});
  int open = jobs;
  for (int number = 0; number < jobs; ++number) {
    pool.submit<Echo>({number}).then([&](const Result<Echo::Response>& echoed) {
      seen += std::to_string(echoed.value().number);
      --open;
    });
  }
  while (open != 0) {
    pool.pump(1ms);
    if (with_pumps) seen += '.';
  }
  return seen;
}

TEST(Shuffled, ReplaysOneSeedExactly) {
  EXPECT_EQ(history(7, 9, true), "...12.34.5....0.6.8..7.");
  EXPECT_NE(history(7 + (1ULL << 32U), 9, true), history(7, 9, true));
}

TEST(Shuffled, ReachesEveryOrderThatTheWorkersAllow) {
  std::set<std::string> orders;
  for (std::uint64_t seed = 0; seed < 60; ++seed) orders.insert(history(seed, 3, false));
  EXPECT_THAT(orders, testing::ElementsAre("012", "021", "102", "120", "201", "210"));
}

TEST(ManualClock, DrivesAPoolThatHoldsACopy) {
  ManualClock clock;
  Pool pool(offstage::inlined(tasks()), {.workers = 1, .clock = clock});
  auto job = pool.submit<Hold>({}, {.run_limit = 1s});
  pool.pump();
  clock.advance(999ms);
  pool.pump();
  EXPECT_FALSE(job.settled());
  clock.advance(1ms);
  pool.pump();
  EXPECT_TRUE(job.settled());
}

}  // namespace
}  // namespace test
