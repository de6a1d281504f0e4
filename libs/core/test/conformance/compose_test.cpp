#include <stdexcept>

#include "conformance/suite.hpp"

namespace test {
namespace {

Job<int> triangle(Pool& pool, int up_to) { return pool.submit<Triangle>({up_to}); }

Job<int> triangle_of(Pool& pool, Job<int> input, const JobOptions& options = {}) {
  const auto make_request = [](int value) { return Triangle::Request{value}; };
  return after(std::move(input)).submit<Triangle>(pool, make_request, options);
}

TEST_P(EveryPort, GathersValuesOfDifferentTypes) {
  Pool pool = make_pool({.workers = 3});
  auto settled = triangle(pool, 3);
  pool.drain();
  auto [number, scaled, echoed] = when_all(std::move(settled), pool.submit<Scale>({2, {1, 2}}),
                                           pool.submit<Echo>({.text = "hi"}))
                                      .get()
                                      .value();
  EXPECT_EQ(number, 6);
  EXPECT_THAT(scaled.values.release(), ElementsAre(2, 4));
  EXPECT_EQ(echoed.text, "hi");
}

TEST_P(EveryPort, DeliversNestedWholesInThePumpOfTheirLastPart) {
  Pool pool = make_pool();
  when_all(when_all(when_all(triangle(pool, 1))), triangle(pool, 2)).then(outcomes.note());
  pump_until(pool, [&] { return pool.stats().completed == 2; });
  EXPECT_THAT(outcomes, ElementsAre("ok"));
}

TEST_P(EveryPort, LeavesNoGapBetweenAWholesSettlingAndItsCallback) {
  // In such a gap neither a cancel nor a part's Scope could keep the value from the callback.
  Pool pool = make_pool();
  auto whole = when_all(when_all(triangle(pool, 1))).then(outcomes.note());
  wait_until([&] { return pool.pump(0ms), pool.stats().completed == 1; });
  EXPECT_THAT(outcomes, ElementsAre("ok"));
}

TEST_P(EveryPort, FailsAWholeWithItsFirstFailureAndCancelsTheRest) {
  Pool pool = make_pool({.workers = 2});
  auto whole = when_all(occupy(pool), pool.submit<Fail>({}));
  EXPECT_EQ(whole.get().error().detail, "DRY");
  pool.drain();
  EXPECT_EQ(pool.stats().canceled, 1);
}

TEST_P(EveryPort, CancelsAndReprioritisesEveryPartOfAWhole) {
  Pool pool = make_pool();
  auto blocker = occupy(pool);
  auto other = pool.submit<Ticket>({});
  auto promoted = when_all(pool.submit<Ticket>({}), pool.submit<Ticket>({}));
  auto canceled = when_all(pool.submit<Ticket>({}), pool.submit<Ticket>({}));
  promoted.reprioritize(1);
  canceled.cancel();
  EXPECT_EQ(pool.queued(), 3);
  blocker.cancel();
  EXPECT_EQ(promoted.get(), std::tuple(2, 3));
  EXPECT_EQ(other.get(), 4);
  EXPECT_EQ(outcome(canceled.get()), "canceled");
}

TEST_P(EveryPort, EndsAWholeWithItsPoolOrAPartsScope) {
  std::optional pool = make_pool();
  Scope scope;
  auto scoped = when_all(scope.add(pool->submit<Hold>({})), pool->submit<Hold>({}));
  scoped.then(outcomes.note());
  scope.clear();
  EXPECT_TRUE(scoped.settled());
  when_all(pool->submit<Hold>({})).then(outcomes.note());
  triangle_of(*pool, triangle(*pool, 1'000'000'000)).then(outcomes.note());
  pool->terminate();
  EXPECT_THAT(outcomes, ElementsAre("terminated", "terminated"));

  pool = make_pool();
  auto orphan = when_all(when_all(pool->submit<Hold>({})));
  pool.reset();
  EXPECT_EQ(outcome(orphan.get()), "terminated");
}

TEST_P(EveryPort, MapsARangeInChunks) {
  Pool pool = make_pool({.workers = 3});
  const auto ranges = [&](std::size_t count, std::size_t chunk) {
    return map_chunks(pool.inbox(), count, chunk, [&](std::size_t begin, std::size_t end) {
      return pool.submit<Echo>({.text = std::to_string(begin) + '-' + std::to_string(end)});
    });
  };
  const auto text = [](const char* is) { return testing::Field(&Echo::Response::text, is); };
  EXPECT_THAT(ranges(10, 4).get().value(), ElementsAre(text("0-4"), text("4-8"), text("8-10")));
  EXPECT_THAT(ranges(3, SIZE_MAX).get().value(), ElementsAre(text("0-3")));

  Progress last;
  ranges(1000, 1).on_progress([&](Progress done) { last = done; }).then(outcomes.note());
  ranges(0, 4).then(outcomes.note());
  pool.drain();
  EXPECT_THAT(outcomes, ElementsAre("ok", "ok"));
  EXPECT_EQ(last, (Progress{999, 1000}));
}

TEST_P(EveryPort, StartsAJobFromTheValuesOfOthers) {
  Pool pool = make_pool({.workers = 2});
  auto job = after(triangle_of(pool, triangle(pool, 2)), pool.submit<Scale>({1, {1, 2}}))
                 .submit<Scale>(pool, [](int factor, Scale::Response scaled) {
                   return Scale::Request{static_cast<float>(factor), std::move(scaled.values)};
                 });
  EXPECT_THAT(job.get().value().values.release(), ElementsAre(6, 12));
}

TEST_P(EveryConcurrentPort, RunsAChainOfJobsWithNoPump) {
  Pool pool = make_pool({.workers = 2});
  // Inputs finish before, while and after their dependants are connected.
  for (int round = 0; round < 30; ++round) {
    const Flag reached_the_end;
    Job<int> chain = triangle(pool, 1);
    for (int link = 0; link < round; ++link) chain = triangle_of(pool, std::move(chain));
    const auto touch = [path = reached_the_end.path](int, const auto&) {
      return Touch::Request{path};
    };
    after(std::move(chain), pool.submit<Echo>({})).submit<Touch>(pool, touch);
    wait_until([&] { return reached_the_end.raised(); });
  }
  pool.drain();
  EXPECT_EQ(pool.stats().completed, 30 * 3 + 29 * 30 / 2);
}

TEST_P(EveryPort, FailsADependantWithItsInputOrItsRequest) {
  Pool pool = make_pool();
  auto failed = triangle_of(pool, triangle_of(pool, pool.submit<Triangle>({3, 2})));
  EXPECT_EQ(failed.get().error().message, "failed in a step");
  auto unbuilt = after(triangle(pool, 1)).submit<Echo>(pool, [](int) -> Echo::Request {
    throw std::runtime_error("no request");
  });
  EXPECT_EQ(unbuilt.get().error(), (Error{ErrorCode::task_failed, "no request"}));
}

TEST_P(EveryPort, CancelsTheInputsOfADependantThatIsCancelledOrOverdue) {
  Pool pool = make_pool({.workers = 1, .clock = time.clock()});
  auto blocker = occupy(pool);
  auto canceled = triangle_of(pool, triangle_of(pool, triangle(pool, 1)));
  auto overdue = triangle_of(pool, triangle(pool, 1), {.deadline = 1h});
  EXPECT_EQ(pool.queued(), 2);
  canceled.cancel();
  EXPECT_EQ(pool.queued(), 1);
  time.advance(3'600'000);
  EXPECT_EQ(outcome(overdue.get()), "timed_out");
  EXPECT_EQ(pool.queued(), 0);
}

TEST_P(EveryPort, SurvivesCancelsThatRaceWithAChain) {
  Pool pool = make_pool({.workers = 3});
  std::vector<Job<int>> chains;
  for (int i = 0; i < 600; ++i) {
    chains.push_back(triangle_of(pool, triangle_of(pool, triangle(pool, 2))));
    chains.back().then(outcomes.note());
    chains[i - i % 7 / 2].cancel();
    if (i % 50 == 0) pool.pump();
  }
  pool.drain();
  EXPECT_THAT(outcomes, AllOf(SizeIs(600), Each(testing::AnyOf("ok", "canceled"))));
  const Stats stats = pool.stats();
  EXPECT_EQ(stats.completed + stats.canceled, 1800);
}

TEST_P(EveryPort, LetsTheLatestJobOfAKeyWin) {
  Pool pool = make_pool({.workers = 1, .capacity = 2});
  started(pool, pool.submit<Hold>({}, {.key = "running"})).then(outcomes.note());
  auto other = pool.submit<Ticket>({}, {.key = "other"});
  Job<Echo::Response> latest;
  for (int value = 1; value <= 100; ++value) {
    latest = pool.submit<Echo>({.number = value}, {.key = std::string("a slider's long name")});
  }
  EXPECT_EQ(pool.queued(), 2) << "each made room for the next";
  other.cancel();
  pool.submit<Echo>({}, {.key = "running"});
  EXPECT_EQ(latest.get().value().number, 100);
  pool.drain();
  EXPECT_THAT(outcomes, ElementsAre("canceled"));
  EXPECT_EQ(pool.stats().completed, 2);
}

}  // namespace
}  // namespace test
