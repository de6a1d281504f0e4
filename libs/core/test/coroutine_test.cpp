#include <stdexcept>

#include "conformance/suite.hpp"

namespace test {
namespace {

class Coroutine : public testing::Test {
 protected:
  Pool pool{threads(tasks()), {.workers = 1, .log = nullptr}};
  Outcomes outcomes;
  /// Coroutines keep a copy, so its count shows whether their frames live.
  std::shared_ptr<int> probe = std::make_shared<int>();
};

Job<int> triangle_twice(Pool& pool, Triangle::Request first) {
  const Result<int> once = co_await pool.submit<Triangle>(first);
  if (!once) co_return once;
  if (*once == 1) throw std::runtime_error("too small");
  co_return co_await pool.submit<Triangle>({*once});
}

Job<void> hold(Pool& pool, Scope& scope, std::shared_ptr<int> probe) {
  auto held = scope.add(pool.submit<Hold>({}));
  std::ignore = co_await held;
  ++*probe;
}

TEST_F(Coroutine, AwaitsJobsAndGivesItsOwnResult) {
  EXPECT_EQ(triangle_twice(pool, {3}).get(), 21);
  EXPECT_EQ(triangle_twice(pool, {.up_to = 3, .fail_at = 1}).get().error().message,
            "failed in a step");
  EXPECT_EQ(triangle_twice(pool, {1}).get().error(), (Error{ErrorCode::task_failed, "too small"}));
}

TEST_F(Coroutine, GoesOnWhenItsHandleIsDroppedAndComposes) {
  struct Loader {
    Pool& pool;
    const Inbox& inbox() const { return pool.inbox(); }
    Job<void> load(int& total) const {
      const auto [a, b] =
          (co_await when_all(triangle_twice(pool, {2}), triangle_twice(pool, {3}))).value();
      total = a + b;
    }
  };
  int total = 0;
  const Loader loader{pool};
  loader.load(total);
  pool.drain();
  EXPECT_EQ(total, 27);
}

TEST_F(Coroutine, MayEndWithoutWaiting) {
  auto settled = pool.submit<Triangle>({4});
  pool.drain();
  const auto relay = [](const Inbox&, Job<int>& job) -> Job<int> { co_return co_await job; };
  auto job = relay(pool.inbox(), settled).then([&](Result<int> value) { *probe = *value; });
  EXPECT_TRUE(job.settled());
  EXPECT_EQ(*probe, 0);
  pool.pump();
  EXPECT_EQ(*probe, 10);
}

TEST_F(Coroutine, IsDestroyedWhereItWaitsByACancelAScopeOrItsPool) {
  Scope scope;
  auto canceled = started(pool, hold(pool, scope, probe)).then(outcomes.note());
  EXPECT_EQ(probe.use_count(), 2);
  canceled.cancel();
  EXPECT_EQ(probe.use_count(), 1);

  hold(pool, scope, probe).then(outcomes.note());
  scope.clear();
  EXPECT_EQ(probe.use_count(), 1);
  pool.drain();
  EXPECT_THAT(outcomes, ElementsAre("canceled"));

  auto orphan = hold(pool, scope, probe);
  pool = Pool(inlined({}));
  EXPECT_EQ(probe.use_count(), 1);
  EXPECT_EQ(outcome(orphan.get()), "terminated");
  EXPECT_EQ(*probe, 0) << "none was resumed";
}

TEST_F(Coroutine, MayCancelItself) {
  Job<void> self;
  const auto body = [&](Pool&, std::shared_ptr<int> kept) -> Job<void> {
    auto echo = pool.submit<Echo>({});
    std::ignore = co_await echo;
    self.cancel();
    ++*kept;
    auto held = pool.submit<Hold>({});
    std::ignore = co_await held;
    ++*kept;
  };
  self = body(pool, probe).then(outcomes.note());
  pool.drain();
  EXPECT_THAT(outcomes, ElementsAre("canceled"));
  EXPECT_EQ(*probe, 1);
  EXPECT_EQ(probe.use_count(), 1);
}

TEST_F(Coroutine, KeepsItsNewPriorityForLaterJobs) {
  const auto two_tickets = [](Pool& on) -> Job<int> {
    std::ignore = co_await on.submit<Ticket>({});
    co_return co_await on.submit<Ticket>({});
  };
  Pool stepped(inlined(tasks()), {.workers = 1});
  auto job = two_tickets(stepped);
  for (int i = 0; i < 5; ++i) stepped.submit<Ticket>({});
  job.reprioritize(1);
  EXPECT_EQ(job.get(), 2);
}

TEST_F(Coroutine, LeavesALaterProgressCallbackOfWhatItAwaitsToPump) {
  Pool stepped(inlined(tasks()), {.workers = 1});
  auto awaited = stepped.submit<Chatter>({3});
  auto job = [](Pool&, Job<Empty>& chatter) -> Job<Empty> { co_return co_await chatter; }(stepped,
                                                                                          awaited);
  awaited.on_progress([](Progress) { ADD_FAILURE() << "a callback ran outside pump"; });
  EXPECT_TRUE(job.get());
}

Job<void> await_many(Pool& pool, std::shared_ptr<int> /*probe*/, int count) {
  Scope scope;
  std::vector<Job<int>> parts(count);
  for (Job<int>& part : parts) part = scope.add(pool.submit<Ticket>({}));
  auto all = when_all(pool.inbox(), std::move(parts));
  std::ignore = co_await all;
}

Job<void> await_one(Pool& /*pool*/, Job<void> job) { std::ignore = co_await job; }

TEST_F(Coroutine, IsCancelledOnceHoweverManyScopedPartsItWaitsFor) {
  for (const int count : {254, 255, 256, 257, 70'000}) {
    await_one(pool, await_many(pool, probe, count)).then(outcomes.note()).cancel();
    EXPECT_EQ(probe.use_count(), 1);
    pool.drain();
  }
  EXPECT_THAT(outcomes, AllOf(SizeIs(5), Each("canceled")));
}

/// Awaits `below` more of itself, and then a job that never ends. Each notes when its locals go.
Job<Empty> nested(Pool& pool, Scope& middle, Scope& last, std::vector<int>& gone, int below) {
  const std::shared_ptr<void> local(nullptr, [&, below](void*) {
    pool.drain();  // As one that has lent a task its locals would.
    gone.push_back(below);
  });
  auto job =
      below == 0 ? last.add(pool.submit<Hold>({})) : nested(pool, middle, last, gone, below - 1);
  if (below == 2) middle.add(job);
  co_return co_await job;
}

TEST_F(Coroutine, IsDestroyedAfterWhatItAwaitsHoweverItEnds) {
  Scope middle;
  Scope last;
  Job<Empty> job;
  for (const auto& end : std::vector<std::function<void()>>{
           [&] { job.cancel(); }, [&] { middle.clear(); }, [&] { last.clear(); }}) {
    std::vector<int> gone;
    job = nested(pool, middle, last, gone, 3);
    end();
    EXPECT_THAT(gone, ElementsAre(0, 1, 2, 3));
  }
}

Job<void> cancels_all(Pool& pool, Scope& scope, std::vector<int>& gone, int below) {
  const std::shared_ptr<void> local(nullptr, [&, below](void*) { gone.push_back(below); });
  Job<void> job = below == 0 ? pool.submit([] {}) : cancels_all(pool, scope, gone, below - 1);
  std::ignore = co_await job;
  scope.clear();
  gone.push_back(-1);
}

TEST_F(Coroutine, OutlivesARunningOneThatItAwaitsAndThatCancelsIt) {
  Scope scope;
  std::vector<int> gone;
  scope.add(cancels_all(pool, scope, gone, 2));
  pool.drain();
  EXPECT_THAT(gone, ElementsAre(-1, 0, 1, 2));
}

/// An engine's own coroutine type, which owns its frame.
struct Script {
  struct promise_type {
    Script get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    static std::suspend_never initial_suspend() { return {}; }
    static std::suspend_always final_suspend() noexcept { return {}; }
    static void return_void() {}
    static void unhandled_exception() { throw; }
  };
  std::coroutine_handle<> frame;
};

TEST_F(Coroutine, OfAnotherTypeResumesInPumpUnlessItHasBeenDestroyed) {
  const auto script = [&]() -> Script { *probe += (co_await pool.submit<Triangle>({3})).value(); };
  const Script kept = script();
  script().frame.destroy();
  ASSERT_TRUE(pool.submit<Echo>({}).get());
  EXPECT_EQ(*probe, 0);
  pool.drain();
  EXPECT_EQ(*probe, 6);
  EXPECT_TRUE(kept.frame.done());
  kept.frame.destroy();
}

}  // namespace
}  // namespace test
