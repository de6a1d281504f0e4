// What other libraries and engines ask of a pool: post, indices, hooks, labels and a new owner.

#include <map>
#include <stdexcept>
#include <thread>

#include "conformance/suite.hpp"

namespace test {
namespace {

TEST(Post, RunsFromAnyThreadWithNoPump) {
  Pool pool(threads({}), {.workers = 2, .capacity = 1});
  std::atomic<int> calls = 0;
  const auto post_many = [&] {
    for (int i = 0; i < 2000; ++i) {
      const auto outer = [&] { pool.post([&] { ++calls; }); };
      EXPECT_TRUE(pool.post(outer, {.priority = i % 3, .blocking = i % 50 == 0}));
    }
  };
  std::thread other(post_many);
  post_many();
  other.join();
  wait_until([&] { return calls == 4000; });
  EXPECT_EQ(pool.pump(), 0);
}

TEST(Post, KeepsPrioritiesAndIsAwaitedByDrain) {
  Pool pool(threads(tasks()), {.workers = 1});
  auto busy = started(pool, pool.submit<Block>({}));
  std::vector<int> order;
  for (const int priority : {0, 2, 1}) {
    pool.post([&order, priority] { std::this_thread::sleep_for(1ms), order.push_back(priority); },
              {.priority = priority});
  }
  busy.cancel();
  pool.drain();
  EXPECT_THAT(order, ElementsAre(2, 1, 0));
}

TEST(Post, LogsWhatItThrowsAndRunsAtOnceWithoutThreads) {
  for (const Workers& workers : {threads({}), inlined({})}) {
    LogBook book;
    Pool pool(workers, {.workers = 1, .log = book.log()});
    pool.post([] { throw std::runtime_error("spilt"); });
    pool.drain();
    EXPECT_THAT(book.warnings(), ElementsAre(HasSubstr("spilt")));
  }
  bool ran = false;
  Pool(inlined({})).post([&] { ran = true; });
  EXPECT_TRUE(ran);
}

TEST(Post, IsDestroyedUnrunOnceThePoolHasEnded) {
  const auto probe = std::make_shared<int>();
  std::optional<Pool> pool(std::in_place, threads(tasks()), PoolOptions{.workers = 1});
  const Submitter submitter = pool->submitter();
  started(*pool, pool->submit<Block>({}));
  EXPECT_TRUE(submitter.post([probe] { ADD_FAILURE(); }));
  pool.reset();
  EXPECT_FALSE(submitter.post([probe] { ADD_FAILURE(); }));
  EXPECT_EQ(probe.use_count(), 1);
}

TEST(Post, MayGoOnFromWorkersWhileThePoolEnds) {
  for (int round = 0; round < 50; ++round) {
    std::function<void()> again;
    Pool pool(threads({}), {.workers = 3});
    again = [&] { pool.post(std::ref(again), {.blocking = round % 2 == 0}); };
    for (int chain = 0; chain < 4; ++chain) again();
    EXPECT_TRUE(pool.submit([] {}).get());
  }
}

TEST(WorkerIndex, IsOneThreadsOwnAndTheCountElsewhere) {
  const Pool other(threads({}), {.workers = 5});
  Pool pool(threads({}), {.workers = 3});
  EXPECT_EQ(pool.worker_count(), 3);
  EXPECT_EQ(pool.worker_index(), 3);
  std::atomic<int> arrived = 0;
  std::vector<Job<int>> jobs(3);
  for (auto& job : jobs) {
    job = pool.submit([&](Context& context) {
      ++arrived;
      wait_until([&] { return arrived == 3; });
      EXPECT_EQ(context.worker_index(), pool.worker_index());
      EXPECT_EQ(other.worker_index(), 5);
      return pool.worker_index();
    });
  }
  EXPECT_THAT(when_all(pool.inbox(), std::move(jobs)).get().value(),
              testing::UnorderedElementsAre(0, 1, 2));
  EXPECT_EQ(pool.submit([&] { return pool.worker_index(); }, {.blocking = true}).get(), 3);
  EXPECT_EQ(Pool(inlined({})).worker_count(), 0);
}

/// Read it once the pool has gone.
struct Diary : std::vector<std::string> {
  ThreadOptions hooks() {
    const auto note = [this](std::string mark) {
      return [this, mark = std::move(mark)](const RunningJob& job) {
        push_back(mark + std::string(job.name) + ' ' + std::to_string(job.id));
      };
    };
    return {.on_start = [this](int thread) { push_back("start " + std::to_string(thread)); },
            .on_end = [this](int thread) { push_back("end " + std::to_string(thread)); },
            .on_job_begin = note("+"),
            .on_job_end = note("-")};
  }
};

TEST(Hooks, ComeInPairsThatNeverOverlap) {
  Diary diary;
  {
    Pool pool(threads(tasks(), diary.hooks()), {.workers = 1, .log = nullptr});
    const Flag done;
    auto hold = started(pool, pool.submit<Hold>({done.path}));
    pool.submit([&] { done.raise(), throw 1; }, {.priority = 1, .label = "bake"});
    pool.drain();
    pool.post([] {}, {.label = "posted"});
    pool.drain();
  }
  EXPECT_THAT(diary,
              ElementsAre("start 0", "+test.hold 1", "-test.hold 1", "+bake 2", "-bake 2",
                          "+test.hold 1", "-test.hold 1", "+posted 0", "-posted 0", "end 0"));
}

TEST(Hooks, SeeAServicesRequests) {
  Diary diary;
  ASSERT_TRUE(Service<Desk>(threads(desk(), diary.hooks())).submit<Desk::Add>({1}).get());
  EXPECT_THAT(diary, ElementsAre("start 0", "+desk.add 1", "-desk.add 1", "end 0"));
}

TEST(Labels, NameJobsInStatisticsAndTracesAsText) {
  Trace trace;
  Pool pool(threads({}), {.workers = 1, .trace = &trace});
  std::string made = "a \"quoted\" name";
  pool.submit([] { return 'x'; }, {.label = "bake"});
  pool.submit([] {}, {.label = Label::borrowed(made.c_str())});
  pool.submitter().submit([] {}, [](const auto&) {}, {.label = "bake"}).value();
  pool.drain();
  made.assign(made.size(), '?');
  std::map<std::string, std::uint64_t> counts;
  for (const TaskStats& task : pool.stats().tasks) counts[task.name] = task.completed;
  EXPECT_EQ(counts, (decltype(counts){{"a \"quoted\" name", 1}, {"bake", 2}}));
  EXPECT_THAT(trace.json(), HasSubstr(R"("name":"a \"quoted\" name")"));
}

TEST(ThreadOptions, OutOfRangeAreRefused) {
  EXPECT_THROW(threads({}, {.cores = {-1}}), std::invalid_argument);
  EXPECT_THROW(threads({}, {.blocking_threads = 0}), std::invalid_argument);
}

TEST(Ownership, MovesWithOpenJobsScopesAndCallbacks) {
  for (const Workers& workers : {threads(tasks()), inlined(tasks())}) {
    Pool pool(workers, {.workers = 1});
    Scope scope;
    std::thread::id delivered_on;
    auto hold = scope.add(started(pool, pool.submit<Hold>({})));
    pool.submit<Echo>({}).then([&](const auto&) { delivered_on = std::this_thread::get_id(); });
    pool.release_ownership();
    std::thread game([&] {
      pool.take_ownership();
      scope.clear();
      pool.drain();
      EXPECT_EQ(delivered_on, std::this_thread::get_id());
    });
    game.join();
    pool.take_ownership();
    EXPECT_EQ(pool.submit<Ticket>({}).get(), 2);
  }
}

}  // namespace
}  // namespace test
