// Callbacks and coroutines that pump, drain, get or terminate, with many others waiting behind
// them.

#include "conformance/suite.hpp"

namespace test {
namespace {

class Nesting : public testing::Test {
 protected:
  /// Enough to overflow the stack, if each ran inside the one before.
  static constexpr int waiting = 20'000;

  /// Runs `body` as one callback of many.
  void enter(const std::function<void()>& body) {
    deepest = std::max(deepest, ++depth);
    body();
    --depth;
    ++calls;
  }

  void expect_each_once_on_a_short_stack() {
    pool.drain();
    EXPECT_EQ(calls, waiting);
    EXPECT_LT(deepest, 2000);
  }

  void in_each_callback(const std::function<void()>& body) {
    for (int job = 0; job < waiting; ++job) {
      pool.submit([] {}).then([this, &body](const auto&) { enter(body); });
    }
    wait_until([&] { return pool.queued() == 0; });
    expect_each_once_on_a_short_stack();
  }

  Job<int> doubled(int number) {
    auto job = pool.submit([number] { return number; });
    co_return 2 * (co_await job).value();
  }

  Pool pool{threads(tasks()), {.workers = 1}};
  int depth = 0;
  int deepest = 0;
  int calls = 0;

 public:
  const Inbox& inbox() const { return pool.inbox(); }
  static Job<void> resumed(Pool& on, std::function<void()> body) {
    auto job = on.submit([] {});
    std::ignore = co_await job;
    body();
  }
};

TEST_F(Nesting, EveryCallbackMayPump) {
  in_each_callback([&] { pool.pump(), pool.pump(0ms); });
}

TEST_F(Nesting, EveryCallbackMayDrain) {
  in_each_callback([&] {
    bool is_done = false;
    pool.submit([] {}).then([&](const auto&) { is_done = true; });
    pool.drain();
    ASSERT_TRUE(is_done);
  });
}

TEST_F(Nesting, EveryCallbackMayPumpUntilItsOwnCoroutineIsDone) {
  in_each_callback([&] {
    int value = 0;
    doubled(21).then([&](Result<int> result) { value = result.value(); });
    while (value == 0) inbox().wait(), pool.pump();
    ASSERT_EQ(value, 42);
  });
}

TEST_F(Nesting, EveryCallbackOfATerminateMayPump) {
  started(pool, pool.submit<Hold>({}));
  for (int job = 0; job < waiting; ++job) {
    pool.submit([] {}).then([this](const auto&) { enter([&] { pool.pump(); }); });
  }
  pool.terminate();
  EXPECT_EQ(calls, waiting);
  expect_each_once_on_a_short_stack();
}

TEST_F(Nesting, EveryCoroutineMayGet) {
  for (int job = 0; job < waiting; ++job) {
    resumed(pool, [&] { enter([&] { ASSERT_EQ(doubled(4).get(), 8); }); });
  }
  expect_each_once_on_a_short_stack();
}

TEST_F(Nesting, EveryCoroutineMayGetAJobThatWasCombinedEarlier) {
  std::vector<Job<std::tuple<int, int>>> pairs(waiting);
  for (auto& pair : pairs) {
    resumed(pool, [&] { enter([&] { ASSERT_EQ(pair.get(), std::tuple(2, 4)); }); });
  }
  for (auto& pair : pairs) pair = when_all(doubled(1), doubled(2));
  expect_each_once_on_a_short_stack();
}

TEST_F(Nesting, AServicesEventStillComesBeforeItsReply) {
  Service<Desk> service(threads(desk()), {.inbox = &inbox()});
  int events = 0;
  int replies = 0;
  service.on<Desk::Changed>([&](const Desk::Changed&) { ++events; });
  for (int job = 0; job < 200; ++job) {
    pool.submit([] {}).then([&](const auto&) {
      service.submit<Desk::Add>({1}).then([&](const auto&) { EXPECT_GT(events, replies++); });
      service.drain();
    });
  }
  wait_until([&] { return pool.queued() == 0; });
  pool.drain();
  EXPECT_EQ(replies, 200);
}

TEST_F(Nesting, CallbacksThatWaitForALaterOneAllEnd) {
  bool is_loaded = false;
  for (int job = 0; job < 150; ++job) {
    pool.submit([] {}).then(
        [&](const auto&) { enter([&] { pump_until(pool, [&] { return is_loaded; }); }); });
  }
  pool.submit([] {}).then([&](const auto&) { is_loaded = true; });
  pool.drain();
  EXPECT_EQ(calls, 150);
}

/// A job of `second` follows one of `first`, which never runs unless somebody pumps.
class TwoPools : public testing::Test {
 protected:
  void follow_a_job_of_the_first() {
    follower = after(first->submit<Ticket>({})).submit<Ticket>(second, [](int) { return Empty{}; });
  }

  Inbox inbox;
  std::optional<Pool> first{std::in_place, inlined(tasks()),
                            PoolOptions{.workers = 1, .inbox = &inbox}};
  Pool second{threads(tasks()), {.workers = 1, .inbox = &inbox}};
  Job<int> follower;
};

TEST_F(TwoPools, ACallbackOfTerminateMayDrainAPoolThatWaitsForTheRest) {
  first->submit<Ticket>({}).then([&](const auto&) { second.drain(); });
  follow_a_job_of_the_first();
  first->terminate();
  EXPECT_EQ(outcome(follower.get()), "terminated");
}

TEST_F(TwoPools, AGetUnderAPumpUnderTerminateSeesTheRest) {
  Outcomes outcomes;
  first->submit<Ticket>({}).then([&](const auto&) {
    Job<int> ready;
    Promise(inbox, ready).settle(1);
    ready.then([&](const auto&) { outcomes.push_back(outcome(follower.get())); });
    inbox.pump();
  });
  follow_a_job_of_the_first();
  first->terminate();
  EXPECT_THAT(outcomes, ElementsAre("terminated"));
}

TEST_F(TwoPools, ACaptureThatDrainsAsItsPoolIsDestroyedRunsNoCallbackOfThatPool) {
  Outcomes outcomes;
  first->submit<Ticket>({}).then(
      [drains = std::shared_ptr<void>(nullptr, [&](void*) { second.drain(); })](const auto&) {});
  first->submit<Ticket>({}).then(outcomes.note());
  follow_a_job_of_the_first();
  first.reset();
  EXPECT_EQ(outcome(follower.get()), "terminated");
  EXPECT_THAT(outcomes, IsEmpty());
}

}  // namespace
}  // namespace test
