// What needs no worker: registries, options, the overlay line, and a programmer's mistakes.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <stdexcept>
#include <thread>

#include "support/helpers.hpp"
#include "support/tasks.hpp"

namespace test {
namespace {

using namespace offstage;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Registry, ListsItsNamesSortedAndRefusesADuplicate) {
  Registry some = registry<Ticket, Echo>();
  EXPECT_TRUE(some.add<Fail>());
  EXPECT_FALSE(some.add<Echo>());
  EXPECT_FALSE(some.add(registry<Block, Ticket>()));
  EXPECT_THAT(some.names(), ElementsAre("test.echo", "test.fail", "test.ticket"));
  EXPECT_TRUE(some.add(registry<Block>()));
  EXPECT_EQ(some.names().front(), "test.block");
}

TEST(RunInline, RunsEveryFormOfTaskWithFreshScratch) {
  EXPECT_EQ(run_inline<Ticket>({}), 1);
  EXPECT_EQ(run_inline<Ticket>({}), 1);
  EXPECT_EQ(run_inline<Triangle>({.up_to = 4}), 10);
  EXPECT_EQ(run_inline<Fail>({Fail::How::by_exception}).error().message, "out of paint");
}

Steps<void> at_once() { co_return; }

struct ManyNested {
  static constexpr std::string_view name = "test.manyNested";
  static constexpr int version = 1;
  using Request = int;
  using Response = int;
  static Steps<int> run(int count, Context& /*context*/) {
    int done = 0;
    while (done < count && co_await at_once()) ++done;
    co_return done;
  }
};

TEST(Steps, NestWithoutGrowingTheStack) { EXPECT_EQ(run_inline<ManyNested>(300'000), 300'000); }

TEST(Overlay, HasAFixedFormat) {
  const Stats stats{
      .workers = 8, .completed = 25, .average_queue_ms = 9.2, .average_run_ms = 11.26};
  EXPECT_EQ(overlay_line(stats),
            "workers  8w · 0 active · 0 queued · 25 done · q 9.2ms · run 11.3ms");
  EXPECT_THAT(overlay_line({.average_queue_ms = 0.04, .average_run_ms = 999.96}),
              HasSubstr("q 0.0ms · run 1000.0ms"));
}

TEST(PoolOptions, AreRefusedByNameWhenOutOfRange) {
  const auto refuses = [](const PoolOptions& options, const char* name) {
    EXPECT_THAT([&] { Pool(threads({}), options); },
                testing::ThrowsMessage<std::invalid_argument>(HasSubstr(name)));
  };
  const Inbox inbox;
  refuses({.workers = 0}, "workers");
  refuses({.workers = 100'000}, "workers");
  refuses({.capacity = 0}, "capacity");
  refuses({.send_ahead = -1}, "send_ahead");
  refuses({.cancel_grace = -1ms}, "cancel_grace");
  refuses({.start_limit = 0ms}, "start_limit");
  refuses({.inbox = &inbox, .wake = [] {}}, "wake-up hook");
}

TEST(PoolOptions, LeaveTwoCoresFreeByDefault) {
  const int cores = available_cores();
  EXPECT_EQ(Pool(threads({})).stats().workers, cores <= 3 ? 1 : std::min(cores - 2, 8));
}

TEST(Job, DoesNothingWhenEmpty) {
  Job<int> job;
  job.cancel();
  job.reprioritize(1);
  EXPECT_FALSE(job);
  EXPECT_FALSE(job.settled());
  EXPECT_EQ(job.id(), 0);
}

TEST(MisuseDeathTest, IsNamedAndStopsTheProgram) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  Pool pool(inlined(tasks()));
  Job taken = pool.submit<Echo>({});
  taken.then([](const auto&) {});
  EXPECT_DEATH(std::ignore = taken.get(), "taken once");
  EXPECT_DEATH(std::ignore = Job<int>().get(), "empty");
  EXPECT_DEATH(std::thread([&] { pool.submit<Echo>({}); }).join(), "submitter");
  EXPECT_DEATH(std::thread([&] { pool.pump(); }).join(), "one thread");
  Scope scope;
  const auto job = scope.add(pool.submit<Echo>({}));
  pool.drain();
  EXPECT_DEATH(std::thread([&] { scope.clear(); }).join(), "one thread");
}

TEST(DefaultLog, KeepsAMessageToOneHarmlessLine) {
  testing::internal::CaptureStderr();
  log_warnings(LogLevel::info, "unseen");
  log_warnings(LogLevel::warning, "100%s\n\x1b[2Jdone");
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "offstage: 100%s  [2Jdone\n");
}

}  // namespace
}  // namespace test
