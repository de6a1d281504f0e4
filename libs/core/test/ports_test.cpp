// Runs the conformance suite on the core's own ports, and checks what is particular to each.

#include <ctime>
#include <memory>
#include <stdexcept>
#include <thread>

#include "conformance/suite.hpp"

namespace test {
namespace {

const PortUnderTest inline_port{"inline", [] { return inlined(tasks()); },
                                [] { return inlined(desk()); }};
const PortUnderTest thread_port{"thread", [] { return threads(tasks()); },
                                [] { return threads(desk()); }};

INSTANTIATE_TEST_SUITE_P(Core, EveryPort, testing::Values(inline_port, thread_port), port_name);
INSTANTIATE_TEST_SUITE_P(Core, EveryConcurrentPort, testing::Values(thread_port), port_name);

/// Counts how often it is encoded.
struct Counted {
  static inline std::atomic<int> encodings = 0;
};

struct Pass {
  static constexpr std::string_view name = "test.pass";
  static constexpr int version = 1;
  using Request = Counted;
  using Response = Counted;
  static Counted run(Counted request, Context& /*context*/) { return request; }
};

}  // namespace
}  // namespace test

template <>
struct offstage::Wire<test::Counted> {
  static int to_wire(const test::Counted& /*value*/) { return ++test::Counted::encodings; }
  static test::Counted from_wire(int /*count*/) { return {}; }
};

namespace test {
namespace {

TEST(Ports, InlineEncodesBothWaysAndThreadsEncodeNothing) {
  Counted::encodings = 0;
  ASSERT_TRUE(Pool(threads(registry<Pass>())).submit<Pass>({}).get());
  EXPECT_EQ(Counted::encodings, 0);
  ASSERT_TRUE(Pool(inlined(registry<Pass>())).submit<Pass>({}).get());
  EXPECT_EQ(Counted::encodings, 2);
}

TEST(Ports, MoveABufferThereAndBackWithoutCopying) {
  for (const auto& port : {inline_port, thread_port}) {
    std::vector<float> values(1000, 1);
    const float* const memory = values.data();
    const auto scaled = Pool(port.make()).submit<Scale>({2, std::move(values)}).get();
    EXPECT_EQ(scaled.value().values.data(), memory) << port.name;
  }
}

TEST(Ports, LogAFailureOnce) {
  for (const auto& port : {inline_port, thread_port}) {
    LogBook book;
    ASSERT_FALSE(Pool(port.make(), {.log = book.log()}).submit<Fail>({}).get());
    EXPECT_THAT(book.warnings(), ElementsAre("test.fail failed: the brush is dry"));
  }
}

TEST(ThreadPort, RunsLambdas) {
  Pool pool(threads({}), {.log = nullptr});
  EXPECT_EQ(pool.submit([box = std::make_unique<int>(4)] { return *box + 1; }).get(), 5);
  EXPECT_EQ(*pool.submit([] { return std::make_unique<int>(6); }).get().value(), 6);
  EXPECT_EQ(pool.submit([](Context& context) { return ++context.local<int>(); }).get(), 1);
  EXPECT_EQ(outcome(pool.submit([] {}).get()), "ok");
  EXPECT_EQ(pool.submit([]() -> Result<void> { return failure("no"); }).get().error().message,
            "no");
  EXPECT_EQ(outcome(pool.submit([] { throw std::runtime_error("no"); }).get()), "task_failed");

  auto in_steps = [text = std::string(50, 'x')](Context& context) -> Steps<std::size_t> {
    co_await context.step();
    co_return text.size();
  };
  EXPECT_EQ(pool.submit(in_steps).get(), 50);

  int answer = 0;
  ASSERT_TRUE(pool.submitter().submit([] { return 42; }, [&](Result<int> r) { answer = *r; }));
  pool.drain();
  EXPECT_EQ(answer, 42);
}

TEST(ThreadPort, StrandsNoJobThatEndsABurst) {
  Pool pool(threads({}), {.workers = 1});
  for (int round = 0; round < 2000; ++round) {
    for (int i = 0; i < 300; ++i) pool.submit([] {});
    pool.drain();
    // The pauses sweep across the moment at which the worker stops looking and sleeps.
    const auto until = std::chrono::steady_clock::now() + 45us + round * 4ns;
    while (std::chrono::steady_clock::now() < until) {
    }
    ASSERT_EQ(pool.submit([round] { return round; }).get(), round);
  }
}

TEST(ThreadPort, WakesEveryWorkerForTheLongJobsBehindAFlood) {
  constexpr int workers = 4;
  Pool pool{threads({}), {.workers = workers}};
  for (int round = 0; round < 10; ++round) {
    Outcomes outcomes;
    std::atomic<int> arrived = 0;
    const auto meet = [&] {
      ++arrived;
      wait_until([&] { return arrived == workers; });
    };
    for (int job = 0; job < 3000; ++job) pool.submit([] {});
    for (int job = 0; job < workers; ++job) pool.submit(meet).then(outcomes.note());
    pool.drain();
    ASSERT_THAT(outcomes, AllOf(SizeIs(workers), Each("ok")));
  }
}

TEST(ThreadPort, EndsInTheMiddleOfAFlood) {
  for (int round = 0; round < 10; ++round) {
    Pool pool{threads({}), {.workers = 4}};
    Outcomes outcomes;
    for (int job = 0; job < 3000; ++job) pool.submit([] {}).then(outcomes.note());
    pool.terminate();
    ASSERT_THAT(outcomes, AllOf(SizeIs(3000), Each(testing::AnyOf("ok", "terminated"))));
  }
}

TEST(ThreadPort, LetsItsWorkersSleepWhileOneJobSleepsOrNoneRuns) {
#ifdef _WIN32
  GTEST_SKIP() << "std::clock gives the wall's time here";
#endif
  Pool pool(threads(tasks()), {.workers = 4});
  const auto sleep = [] { std::this_thread::sleep_for(200ms); };
  ASSERT_TRUE(pool.submit<Echo>({}, {.deadline = 1h}).get());
  const std::clock_t before = std::clock();
  ASSERT_TRUE(pool.submit(sleep).get());
  sleep();
  // Processor time, which a busy machine does not stretch. One spinning thread would take 0.4 s.
  EXPECT_LT(std::clock() - before, CLOCKS_PER_SEC / 20);
}

TEST(ThreadPort, GivesAKeyOneHolderThoughACancelledRequestSubmitsAsItGoes) {
  Pool pool(threads(tasks()), {.workers = 1});
  auto blocker = started(pool, pool.submit<Hold>({}));
  std::shared_ptr<void> submits(nullptr, [&](void*) { pool.submit<Echo>({}, {.key = "key"}); });
  pool.submit([last_copy = std::move(submits)] {}, {.key = "key"});
  pool.submit<Echo>({}, {.key = "key"});
  EXPECT_EQ(pool.queued(), 1);
}

TEST(InlinePort, FailsALambdaAndTakesTheNextJob) {
  Pool pool(inlined(tasks()), {.workers = 1, .log = nullptr});
  auto lambda = pool.submit([] { ADD_FAILURE() << "it ran"; });
  EXPECT_EQ(pool.submit<Ticket>({}).get(), 1);
  const Error error = lambda.get().error();
  EXPECT_EQ(error.code, ErrorCode::bad_payload);
  EXPECT_THAT(error.message, HasSubstr("thread port"));
}

TEST(InlinePort, RunsEveryPlainJobInOnePumpAndNoneBefore) {
  Pool pool(inlined(tasks()), {.workers = 2});
  const Flag ran;
  for (int i = 0; i < 10; ++i) pool.submit<Touch>({ran.path});
  EXPECT_FALSE(ran.raised());
  EXPECT_EQ(pool.pump(), 10);
  EXPECT_TRUE(ran.raised());
}

FakeClock slow_time;

/// Ten steps of a millisecond each.
struct Slow {
  static constexpr std::string_view name = "test.slow";
  static constexpr int version = 1;
  using Request = Empty;
  using Response = Empty;
  static Steps<Empty> run(Empty /*request*/, Context& context) {
    for (int step = 0; step < 10; ++step) {
      slow_time.advance(1);
      co_await context.step();
    }
    co_return {};
  }
};

TEST(InlinePort, TakesAsManyStepsAsTheBudgetCoversOrElseOne) {
  slow_time.now = 0;
  Pool pool(inlined(registry<Slow>()), {.workers = 1, .clock = slow_time.clock()});
  auto job = pool.submit<Slow>({});
  pool.pump(4ms);
  EXPECT_EQ(slow_time.now, 4);
  pool.pump();
  EXPECT_EQ(slow_time.now, 5);
  pool.pump(100ms);
  EXPECT_TRUE(job.settled());
}

}  // namespace
}  // namespace test
