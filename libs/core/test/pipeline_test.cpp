// What a pipeline is built from: blocking jobs, `after`, `transform` and ready jobs.

#include <stdexcept>
#include <thread>

#include "conformance/suite.hpp"

namespace test {
namespace {

constexpr JobOptions blocking{.blocking = true};

TEST(BlockingJobs, RunBesideTheWorkersUpToTheirLimit) {
  Pool pool(threads(tasks(), {.blocking_threads = 3}), {.workers = 1});
  const Flag done;
  Outcomes outcomes;
  for (int job = 0; job < 4; ++job) pool.submit<Block>({done.path}, blocking).then(outcomes.note());
  wait_until([&] { return pool.stats().active == 3; });
  EXPECT_EQ(pool.submit<Ticket>({}).get(), 1);
  EXPECT_EQ(pool.queued(), 1);
  EXPECT_EQ(pool.stats().workers, 1);
  EXPECT_EQ(pool.stats().idle, 1);
  done.raise();
  pool.drain();
  EXPECT_THAT(outcomes, AllOf(SizeIs(4), Each("ok")));
}

TEST(BlockingJobs, DoNotWaitForBusyWorkersAndStartOnlyTheThreadsTheyNeed) {
  std::atomic<int> threads_started = 0;
  Pool pool(threads(tasks(), {.on_start = [&](int) { ++threads_started; }}), {.workers = 1});
  auto busy = started(pool, pool.submit<Block>({}));
  EXPECT_EQ(threads_started, 1);
  for (int job = 1; job <= 200; ++job) ASSERT_EQ(pool.submit<Ticket>({}, blocking).get(), job);
  EXPECT_EQ(threads_started, 2);
}

TEST(BlockingJobs, KeepCancelsLimitsAndCapacity) {
  Pool pool(threads(tasks(), {.blocking_threads = 1}), {.workers = 1, .capacity = 1});
  auto running = started(pool, pool.submit<Block>({}, blocking));
  auto queued = pool.submit<Ticket>({}, blocking);
  EXPECT_EQ(outcome(pool.submit<Ticket>({}).get()), "queue_full");
  queued.cancel();
  EXPECT_TRUE(queued.settled());
  running.cancel();
  EXPECT_EQ(outcome(running.get()), "canceled");
  EXPECT_EQ(outcome(pool.submit<Block>({}, {.run_limit = 1ms, .blocking = true}).get()),
            "timed_out");
}

TEST(BlockingJobs, AreOrdinaryOnOtherPorts) {
  Pool pool(inlined(tasks()), {.workers = 1});
  EXPECT_EQ(pool.submit<Ticket>({}, blocking).get(), 1);
}

TEST(After, RunsLambdasAcrossPoolsWithNoPump) {
  const Inbox inbox;
  Pool files(threads({}), {.workers = 1, .inbox = &inbox});
  Pool cpu(threads(tasks()), {.workers = 1, .inbox = &inbox});
  for (int round = 0; round < 300; ++round) {
    std::atomic<int> answer = 0;
    auto read = files.submit([] { return std::make_unique<int>(20); }, blocking);
    auto doubled =
        after(std::move(read), cpu.submit([] {
        })).submit(cpu, [](std::unique_ptr<int> number, std::monostate) { return 2 * *number; });
    auto last = after(std::move(doubled), ready_job(inbox, 2))
                    .submit(files, [&](int a, int b, Context& context) {
                      answer = a + b + int{context.canceled()};
                    });
    wait_until([&] { return answer == 42; });
    EXPECT_EQ(outcome(last.get()), "ok");
  }
}

TEST(After, SurvivesEitherPoolEndingWhileItsInputFinishes) {
  for (int round = 0; round < 400; ++round) {
    const Inbox inbox;
    const PoolOptions options{.workers = 1, .inbox = &inbox};
    std::array pools{
        std::optional<Pool>(std::in_place, threads({}, {.blocking_threads = 1}), options),
        std::optional<Pool>(std::in_place, threads({}, {.blocking_threads = 1}), options)};
    auto job =
        after(pools[0]->submit([] { return 1; })).submit(*pools[1], [](int one) { return one; });
    for (int spin = 0; spin < round; ++spin) std::this_thread::yield();
    pools[round % 2].reset();
    EXPECT_THAT(outcome(job.get()), testing::AnyOf("ok", "terminated", "canceled"));
  }
}

TEST(Transform, ChainsOnTheOwningThreadAndSkipsAfterAFailure) {
  Pool pool(threads(tasks()), {.workers = 1, .log = nullptr});
  const auto text = [owner = std::this_thread::get_id()](int number) {
    EXPECT_EQ(std::this_thread::get_id(), owner);
    return std::to_string(number);
  };
  const auto refuse = [](int) -> Result<int> { return failure("no", "NO"); };
  const auto never = [](auto&&...) { ADD_FAILURE(); };
  const auto ticket = [&] { return pool.submit<Ticket>({}); };

  EXPECT_EQ(ticket().transform([](int one) { return one + 6; }).transform(text).get(), "7");
  EXPECT_EQ(ticket().transform(refuse).transform(never).get().error().detail, "NO");
  EXPECT_EQ(pool.submit<Fail>({}).transform(never).get().error().detail, "DRY");
  EXPECT_EQ(ticket().transform([](int) { throw std::runtime_error("oh"); }).get().error().message,
            "oh");
  EXPECT_EQ(pool.submit([] {}).transform([] { return 3; }).get(), 3);
}

TEST(Transform, PassesOnCancelPriorityAndProgress) {
  Pool pool(threads(tasks()), {.workers = 1});
  auto hold = started(pool, pool.submit<Block>({}).transform([](Empty) { ADD_FAILURE(); }));
  auto first = pool.submit<Ticket>({});
  auto promoted = pool.submit<Ticket>({}).transform([](int ticket) { return ticket; });
  promoted.reprioritize(1);
  hold.cancel();
  EXPECT_EQ(promoted.get(), 2);
  EXPECT_EQ(first.get(), 3);
  EXPECT_EQ(outcome(hold.get()), "canceled");
}

TEST(ReadyJob, IsSettledButItsCallbackWaitsForAPump) {
  const Inbox inbox;
  Outcomes outcomes;
  EXPECT_TRUE(ready_job(inbox, 1).then(outcomes.note()).settled());
  ready_job(inbox).then(outcomes.note());
  ready_job<int>(inbox, failure(ErrorCode::unavailable, "gone")).then(outcomes.note());
  EXPECT_THAT(outcomes, IsEmpty());
  inbox.pump();
  EXPECT_THAT(outcomes, ElementsAre("ok", "ok", "unavailable"));
  EXPECT_EQ(ready_job(inbox, std::string("text")).get(), "text");
}

TEST(PumpByPriority, FollowsAChangeOfPriorityUntilAnyJobIsDelivered) {
  Pool pool(threads({}), {.workers = 1});
  std::vector<int> order;
  std::vector<Job<int>> jobs(7);
  Promise(pool.inbox(), jobs[0]).settle(0);
  Promise(pool.inbox(), jobs[1]).settle(1);
  jobs[2] = ready_job(pool.inbox(), 2);
  jobs[3] = ready_job(pool.inbox(), 3).transform([](int same) { return same; });
  for (int number = 4; number < 7; ++number)
    jobs[number] = pool.submit([number] { return number; });
  for (auto& job : jobs) job.then([&](Result<int> number) { order.push_back(number.value()); });
  ASSERT_TRUE(pool.submit([] {}).get());
  for (const int number : {1, 6, 2, 5, 3, 0, 4}) {
    jobs[number].reprioritize(1);
    const std::size_t before = order.size();
    while (order.size() == before) pool.pump(0ms, Delivery::by_priority);
  }
  EXPECT_THAT(order, ElementsAre(1, 6, 2, 5, 3, 0, 4));
}

TEST(Progress, ASmallCallbackMayReuseTheMemoryOfALargeOne) {
  Pool pool(inlined(tasks()), {.workers = 1});
  static int reports = 0;
  const int before = reports;
  pool.submit<Chatter>({1}).on_progress(
      [large = std::array<int, 9>{1}](Progress) { reports += large[0]; });
  pool.drain();
  pool.submit<Chatter>({1}).on_progress([](Progress) { ++reports; });
  pool.drain();
  EXPECT_EQ(reports - before, 2);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the frame is to hold the copy
Job<void> check(Pool& pool, bool waits, bool fails, std::shared_ptr<int> /*kept*/) {
  if (waits) std::ignore = co_await pool.submit<Ticket>({});
  co_await Result<void>();
  if (fails) co_return co_await failure("it is bad", "BAD");
}

TEST(VoidCoroutine, FailsByAwaitingAFailureAndDestroysItsLocals) {
  Pool pool(inlined(tasks()));
  const auto probe = std::make_shared<int>();
  for (const bool waits : {false, true}) {
    EXPECT_EQ(check(pool, waits, true, probe).get().error().detail, "BAD");
    EXPECT_EQ(probe.use_count(), 1);
    EXPECT_EQ(outcome(check(pool, waits, false, probe).get()), "ok");
  }
}

}  // namespace
}  // namespace test
