#include <climits>
#include <thread>

#include "conformance/suite.hpp"

namespace test {
namespace {

/// Tickets count from 2 behind an occupier, which takes the first.
std::vector<int> tickets_of(std::vector<Job<int>>& jobs) {
  std::vector<int> tickets;
  tickets.reserve(jobs.size());
  for (auto& job : jobs) tickets.push_back(job.get().value() - 1);
  return tickets;
}

TEST_P(EveryPort, CountsIdsUpFromOne) {
  Pool pool = make_pool();
  for (JobId id = 1; id <= 3; ++id) {
    auto job = pool.submit<Echo>({});
    EXPECT_EQ(job.id(), id);
    job.cancel();
  }
}

TEST_P(EveryPort, DispatchesByPriorityAndThenByAge) {
  Pool pool = make_pool();
  auto blocker = occupy(pool);
  std::vector<Job<int>> jobs;
  for (const int priority : {0, 5, -1, 5, 0, INT_MAX, INT_MIN}) {
    jobs.push_back(pool.submit<Ticket>({}, {.priority = priority}));
  }
  blocker.cancel();
  EXPECT_THAT(tickets_of(jobs), ElementsAre(4, 2, 6, 3, 5, 1, 7));
}

TEST_P(EveryPort, StartsAPromotedJobNextAndADemotedOneLast) {
  Pool pool = make_pool();
  auto blocker = occupy(pool);
  std::vector<Job<int>> jobs(1000);
  for (auto& job : jobs) job = pool.submit<Ticket>({});
  jobs[500].reprioritize(1);
  jobs[0].reprioritize(-1);
  jobs[1].reprioritize(0);
  blocker.cancel();
  const auto tickets = tickets_of(jobs);
  EXPECT_EQ(tickets[500], 1);
  EXPECT_EQ(tickets[1], 2) << "an unchanged priority keeps its place";
  EXPECT_EQ(tickets[999], 999);
  EXPECT_EQ(tickets[0], 1000);
}

TEST_P(EveryPort, RefusesAJobAtOnceWhenTheQueueIsFull) {
  Pool pool = make_pool({.workers = 1, .capacity = 2});
  auto blocker = occupy(pool);
  auto first = pool.submit<Ticket>({});
  auto second = pool.submit<Ticket>({});
  auto refused = pool.submit<Ticket>({}, {.priority = 9});
  EXPECT_TRUE(refused.settled());
  EXPECT_EQ(outcome(refused.get()), "queue_full");

  first.cancel();
  auto admitted = pool.submit<Ticket>({});
  blocker.cancel();
  EXPECT_EQ(second.get(), 2) << "the refused job never ran";
  EXPECT_EQ(admitted.get(), 3) << "cancelling freed a slot";
}

TEST_P(EveryPort, UsesEveryWorker) {
  Pool pool = make_pool({.workers = 4});
  std::vector<Job<Empty>> holds(5);
  for (auto& hold : holds) hold = pool.submit<Hold>({});
  pump_until(pool, [&] { return pool.stats().active == 4; });
  EXPECT_EQ(pool.stats().idle, 0);
  EXPECT_EQ(pool.queued(), 1);
}

TEST_P(EveryPort, TakesJobsFromOtherThreadsAndDeliversOnItsOwn) {
  Pool pool = make_pool({.workers = 2});
  constexpr int each = 300;
  int sum = 0;
  const auto add = [&, owner = std::this_thread::get_id()](Result<Echo::Response> echoed) {
    EXPECT_EQ(std::this_thread::get_id(), owner);
    sum += echoed.value().number;
  };
  const auto submit_many = [&, submitter = pool.submitter()]() mutable {
    for (int i = 1; i <= each; ++i) EXPECT_TRUE(submitter.submit<Echo>({.number = i}, add));
  };
  std::array threads{std::thread(submit_many), std::thread(submit_many)};
  for (int i = 1; i <= each; ++i) pool.submit<Echo>({.number = i}).then(add);
  for (std::thread& thread : threads) thread.join();
  pool.drain();
  EXPECT_EQ(sum, 3 * each * (each + 1) / 2);
}

TEST_P(EveryPort, TellsAnotherThreadOfARefusal) {
  std::optional pool = make_pool({.workers = 1, .capacity = 1});
  Submitter submitter = pool->submitter();
  auto blocker = occupy(*pool);
  EXPECT_EQ(submitter.submit<Echo>({}, outcomes.note()), 2);
  EXPECT_EQ(outcome(submitter.submit<Echo>({}, outcomes.note())), "queue_full");
  EXPECT_EQ(outcome(pool->submit<Echo>({}).get()), "queue_full");
  blocker.cancel();
  pool->drain();
  pool.reset();
  EXPECT_EQ(outcome(submitter.submit<Echo>({}, outcomes.note())), "terminated");
  EXPECT_THAT(outcomes, ElementsAre("ok"));
}

TEST_P(EveryConcurrentPort, GoesOnDispatchingWhileTheOwnerIsBusy) {
  Pool pool = make_pool();
  const Flag reached_the_last;
  for (int i = 0; i < 1000; ++i) pool.submit<Echo>({}).then(outcomes.note());
  pool.submit<Touch>({reached_the_last.path});
  wait_until([&] { return reached_the_last.raised(); });
  EXPECT_THAT(outcomes, IsEmpty());
  pool.pump();
  EXPECT_THAT(outcomes, SizeIs(1000));
}

TEST_P(EveryConcurrentPort, LeavesNoJobQueuedWhileAWorkerSleeps) {
  Pool pool = make_pool({.workers = 2});
  auto endless = occupy(pool);
  // The pauses sweep across the moment at which the free worker stops looking and sleeps.
  for (int round = 0; round < 1500; ++round) {
    const auto until = std::chrono::steady_clock::now() + round * 60ns;
    while (std::chrono::steady_clock::now() < until) {
    }
    ASSERT_EQ(pool.submit<Echo>({.number = round}).get().value().number, round);
  }
}

}  // namespace
}  // namespace test
