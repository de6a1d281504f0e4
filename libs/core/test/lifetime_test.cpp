// Who frees a job and its inbox: handles that other threads drop, and copies of the Inbox that its
// own callbacks and coroutines hold.

#include <thread>

#include "conformance/suite.hpp"

namespace test {
namespace {

using Probe = std::shared_ptr<int>;

class Lifetime : public testing::Test {
 protected:
  /// Each holds a copy of the probe as its value.
  std::vector<Job<Probe>> finished_jobs(int count, Scope* scope = nullptr) {
    std::vector<Job<Probe>> jobs;
    for (int job = 0; job < count; ++job) {
      jobs.push_back(pool->submit([this] { return probe; }));
      if (scope != nullptr) scope->add(jobs.back());
    }
    pool->drain();
    return jobs;
  }

  static std::jthread drop_elsewhere(std::vector<Job<Probe>> jobs) {
    return std::jthread([dropped = std::move(jobs)]() mutable { dropped.clear(); });
  }

  Job<int> ready() {
    Job<int> job;
    Promise(pool->inbox(), job).settle(1);
    return job;
  }

  Probe probe = std::make_shared<int>();
  std::optional<Pool> pool{std::in_place, threads({}), PoolOptions{.workers = 2}};
};

TEST_F(Lifetime, JobsThatAnotherThreadDropsAreFreedByTheNextPump) {
  for (int round = 0; round < 10; ++round) {
    Scope scope;
    auto other = drop_elsewhere(finished_jobs(2000, &scope));
    int right = 0;
    for (int job = 0; job < 2000; ++job) {
      scope.add(pool->submit([job] { return job; })).then([&, job](Result<int> value) {
        right += value == job ? 1 : 0;
      });
    }
    pool->drain();
    other.join();
    pool->pump();
    ASSERT_EQ(right, 2000);
    ASSERT_EQ(probe.use_count(), 1);
  }
}

TEST_F(Lifetime, ATaskMayDropAJobThatIsStillOpenAndItsCallbackRuns) {
  Outcomes outcomes;
  for (int job = 0; job < 2000; ++job) {
    Job<Probe> open =
        pool->submit([this] { return probe; }, {.priority = -1}).then(outcomes.note());
    pool->submit([dropped = std::move(open)] {});
  }
  pool->drain();
  pool.reset();
  EXPECT_THAT(outcomes, AllOf(SizeIs(2000), Each("ok")));
  EXPECT_EQ(probe.use_count(), 1);
}

TEST_F(Lifetime, SeveralThreadsMayDropJobsWhileTheirPoolAndTheirScopeGo) {
  for (int round = 0; round < 20; ++round) {
    pool.emplace(threads({}), PoolOptions{.workers = 1});
    Scope scope;
    auto loose = finished_jobs(500);
    auto scoped = finished_jobs(500, &scope);
    auto kept = finished_jobs(500);
    if (round % 2 == 0) pool.reset();
    {
      const auto one = drop_elsewhere(std::move(loose));
      const auto another = drop_elsewhere(std::move(scoped));
      pool.reset();
      for (auto& job : std::exchange(kept, {})) ASSERT_EQ(job.get(), probe);
      if (round % 4 < 2) scope.clear();
    }
    scope.clear();
    ASSERT_EQ(probe.use_count(), 1);
  }
}

TEST_F(Lifetime, AJobMayOutliveItsOwningThread) {
  Job<Probe> job;
  std::jthread([&] {
    Pool own(threads({}), {.workers = 1});
    job = own.submit([this] { return probe; });
    own.drain();
  }).join();
  EXPECT_EQ(probe.use_count(), 2);
  job = {};
  EXPECT_EQ(probe.use_count(), 1);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the frame is to hold the copies
Job<int> with_argument(Inbox /*inbox*/, Job<int> job, Probe /*kept*/) { co_return co_await job; }

// NOLINTNEXTLINE(performance-unnecessary-value-param)
Job<int> with_locals(const Inbox& inbox, Job<int> job, Probe /*kept*/) {
  const SourceChain<int, int> chain(inbox);
  std::array<volatile char, 5000> large{};
  Inbox assigned;
  assigned = inbox;
  const int value = (co_await job).value();
  co_return value + large.back();
}

TEST_F(Lifetime, CopiesOfAnInboxInItsOwnCoroutinesAndCallbacksDoNotHoldItOpen) {
  const Inbox& inbox = pool->inbox();
  Job<int> never;
  const Promise promise(inbox, never);
  never.on_progress([inbox, kept = probe](Progress) {});
  with_argument(inbox, std::move(never), probe);
  with_argument(inbox, ready(), probe);
  with_locals(inbox, ready(), probe);
  ready().then([inbox, kept = probe](const auto&) { ADD_FAILURE(); });
  EXPECT_EQ(probe.use_count(), 6);
  pool.reset();
  EXPECT_EQ(probe.use_count(), 1);
  EXPECT_TRUE(promise.canceled());
}

TEST_F(Lifetime, ACopyOfAnInboxThatACallbackHandsOutHoldsItOpen) {
  std::optional<Inbox> kept;
  ready().then([&kept, inbox = pool->inbox()](const auto&) { kept = inbox; });
  pool->pump();
  Job<int> job = with_argument(*kept, ready(), probe);
  pool.reset();
  EXPECT_EQ(job.get(), 1);
}

}  // namespace
}  // namespace test
