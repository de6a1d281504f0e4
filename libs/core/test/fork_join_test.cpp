#include <numeric>
#include <random>
#include <stdexcept>
#include <thread>

#include "conformance/suite.hpp"

namespace test {
namespace {

/// The parameter is the number of threads, and 0 is the inline port.
class Forking : public testing::TestWithParam<int> {
 protected:
  Pool pool{GetParam() == 0 ? inlined(tasks()) : threads(tasks()),
            {.workers = std::max(GetParam(), 1)}};
};

INSTANTIATE_TEST_SUITE_P(Core, Forking, testing::Values(0, 1, 3, 70));

TEST_P(Forking, ALoopCoversEachIndexOnceInRangesOfAtLeastItsGrain) {
  for (const std::size_t count : {0, 1, 2, 7, 64, 65, 1000, 10'007}) {
    for (const std::size_t grain : {0, 1, 3, 500, 20'000}) {
      std::vector<int> visits(count);
      const auto visit = [&](std::size_t begin, std::size_t end) {
        EXPECT_GE(end - begin, std::clamp<std::size_t>(grain, 1, count));
        for (std::size_t index = begin; index < end; ++index) ++visits.at(index);
      };
      pool.parallel_for(count, visit, grain);
      ASSERT_EQ(std::ranges::count(visits, 1), count) << count << " by " << grain;
    }
  }
}

TEST_P(Forking, ALoopMayCountToTheLargestSize) {
  constexpr std::size_t count = std::numeric_limits<std::size_t>::max();
  std::atomic<std::size_t> covered = 0;
  pool.parallel_for(count, [&](std::size_t begin, std::size_t end) { covered += end - begin; });
  EXPECT_EQ(covered, count);
}

TEST_P(Forking, AReductionKeepsItsOrderAndTheBitsOfAPoolWithNoThreads) {
  const auto letters = [](std::size_t begin, std::size_t end) {
    std::string text;
    while (begin < end) text += static_cast<char>('a' + begin++ % 26);
    return text;
  };
  for (const std::size_t count : {0, 1, 300, 5000}) {
    EXPECT_EQ(pool.parallel_reduce(count, std::string(">"), letters, std::plus()),
              ">" + letters(0, count));
  }

  const auto harmonic = [](std::size_t begin, std::size_t end) {
    float sum = 0;
    while (begin < end) sum += 1 / static_cast<float>(++begin);
    return sum;
  };
  const float sum = pool.parallel_reduce(100'000, 0.0F, harmonic, std::plus());
  EXPECT_EQ(sum, Pool(inlined({})).parallel_reduce(100'000, 0.0F, harmonic, std::plus()));
  EXPECT_NE(sum, harmonic(0, 100'000)) << "the order of this sum shows";
  EXPECT_NEAR(sum, 12.0901, 0.001);
}

TEST_P(Forking, AReductionTakesLargeValues) {
  using Histogram = std::array<int, 4096>;
  const auto count = [](std::size_t begin, std::size_t end) {
    Histogram counts{};
    while (begin < end) ++counts[begin++ % counts.size()];
    return counts;
  };
  const auto add = [](Histogram sum, const Histogram& more) {
    std::ranges::transform(sum, more, sum.begin(), std::plus());
    return sum;
  };
  EXPECT_THAT(pool.parallel_reduce(std::size_t{3} * 4096, Histogram{}, count, add, 200), Each(3));
}

TEST_P(Forking, TheFirstExceptionReachesTheWaiterOnceEveryPieceHasEnded) {
  for (int round = 0; round < 20; ++round) {
    std::atomic<int> running = 0;
    const auto failing = [&](std::size_t, std::size_t) {
      ++running;
      std::this_thread::yield();
      --running;
      throw std::runtime_error("out of sparks");
    };
    const auto nested = [&](std::size_t, std::size_t) { pool.parallel_for(100, failing); };
    EXPECT_THAT([&] { pool.parallel_for(100, nested); },
                testing::ThrowsMessage<std::runtime_error>("out of sparks"));
    EXPECT_EQ(running, 0);

    TaskGroup group(pool);
    for (int item = 0; item < 10; ++item) group.run([&] { failing(0, 0); });
    EXPECT_THROW(group.wait(), std::runtime_error);
    bool is_reused = false;
    group.run([&] { is_reused = true; });
    group.wait();
    EXPECT_TRUE(is_reused);
  }
}

/// Adds 1 for each leaf of a random tree of loops and groups, and returns how many there are.
int grow(const ForkJoin& workers, unsigned seed, int depth, std::atomic<int>& leaves) {
  if (depth == 0) return ++leaves, 1;
  std::minstd_rand random(seed + 1);
  std::vector<int> counts(1 + random() % 4);
  const unsigned first = random();
  const auto branch = [&](std::size_t index) {
    counts[index] = grow(workers, first + static_cast<unsigned>(index), depth - 1, leaves);
  };
  if (random() % 2 == 0) {
    workers.parallel_for(counts.size(), [&](std::size_t begin, std::size_t end) {
      while (begin < end) branch(begin++);
    });
  } else {
    TaskGroup group(workers);
    for (std::size_t index = 0; index < counts.size(); ++index) {
      group.run([&, index] { group.run([&, index] { branch(index); }); });
    }
    group.wait();
  }
  return std::reduce(counts.begin(), counts.end());
}

TEST_P(Forking, LoopsAndGroupsNestFromSeveralThreadsAtOnce) {
  const auto grow_trees = [&](unsigned first_seed) {
    for (unsigned seed = first_seed; seed < first_seed + 10; ++seed) {
      std::atomic<int> leaves = 0;
      const int counted = grow(pool, seed, 6, leaves);
      EXPECT_EQ(counted, leaves) << seed;
    }
  };
  const std::jthread other(grow_trees, 100);
  grow_trees(0);
}

struct Grow {
  static constexpr std::string_view name = "test.grow";
  static constexpr int version = 1;
  using Request = unsigned;
  using Response = int;
  static int run(unsigned seed, Context& context) {
    std::atomic<int> leaves = 0;
    return grow(context, seed, 6, leaves);
  }
};

TEST_P(Forking, TasksForkOnEveryWorkerAtOnce) {
  Pool growers{GetParam() == 0 ? inlined(registry<Grow>()) : threads(registry<Grow>()),
               {.workers = std::max(GetParam(), 1)}};
  std::vector<Job<int>> jobs(12);
  for (unsigned seed = 0; seed < jobs.size(); ++seed) jobs[seed] = growers.submit<Grow>(seed);
  for (unsigned seed = 0; seed < jobs.size(); ++seed)
    EXPECT_EQ(jobs[seed].get(), run_inline<Grow>(seed));
}

TEST_P(Forking, AGroupWaitsAsItIsDestroyedAndMayOutliveItsPool) {
  std::atomic<int> runs = 0;
  {
    TaskGroup group(pool);
    for (int item = 0; item < 50; ++item)
      group.run([&, moves_only = std::make_unique<int>(1)] { runs += *moves_only; });
    pool = Pool(inlined({}));
    group.run([&, large = std::array<int, 1000>{1}] { runs += large[0]; });
  }
  EXPECT_EQ(runs, 51);
}

class ForkingOnThreads : public testing::Test {
 protected:
  static constexpr int workers = 3;

  /// Holds every worker, until the scope is cleared.
  void occupy_all() {
    for (int worker = 0; worker < workers; ++worker) busy.add(started(pool, pool.submit<Hold>({})));
  }

  Pool pool{threads(tasks()), {.workers = workers}};
  Scope busy;
};

/// Returns once `count` threads are inside it.
void meet(std::atomic<int>& arrived, int count) {
  ++arrived;
  wait_until([&] { return arrived >= count; });
}

TEST_F(ForkingOnThreads, EveryWorkerWakesToHelpALoopAGroupOrATask) {
  const auto loop_on_all = [](const ForkJoin& on, int threads) {
    std::atomic<int> arrived = 0;
    on.parallel_for(threads, [&](std::size_t, std::size_t) { meet(arrived, threads); });
  };
  for (int round = 0; round < 20; ++round) {
    if (round % 2 == 0) std::this_thread::sleep_for(2ms);
    loop_on_all(pool, workers + 1);
    ASSERT_TRUE(pool.submit([&](Context& context) { loop_on_all(context, workers); }).get());

    std::atomic<int> arrived = 0;
    TaskGroup group(pool);
    for (int item = 0; item < workers; ++item) group.run([&] { meet(arrived, workers + 1); });
    meet(arrived, workers + 1);
  }
}

TEST_F(ForkingOnThreads, WithEveryWorkerBusyTheCallerDoesItsOwnWorkAndNoOther) {
  occupy_all();
  Job<void> job = pool.submit([] { ADD_FAILURE() << "the caller ran a job"; });
  TaskGroup other(pool);
  other.run([] { ADD_FAILURE() << "the caller ran another group's function"; });

  std::vector<int> order;
  TaskGroup own(pool);
  for (int item = 0; item < 3; ++item) own.run([&, item] { order.push_back(item); });
  own.wait();
  pool.parallel_for(2, [&](std::size_t, std::size_t) { order.push_back(9); });
  EXPECT_THAT(order, ElementsAre(0, 1, 2, 9, 9));

  other.cancel();
  other.wait();
  job.cancel();
}

TEST_F(ForkingOnThreads, AWaiterHelpsWithWhatItsFunctionStartedOnAnotherThread) {
  std::atomic<int> arrived = 0;
  std::atomic<bool> has_begun = false;
  TaskGroup group(pool);
  group.run([&] {
    has_begun = true;
    std::this_thread::sleep_for(2ms);
    pool.parallel_for(workers + 1, [&](std::size_t, std::size_t) { meet(arrived, workers + 1); });
  });
  wait_until([&] { return has_begun.load(); });
  group.wait();
  EXPECT_EQ(arrived, workers + 1);
}

TEST_F(ForkingOnThreads, AFreeWorkerTakesForkedWorkBeforeAJob) {
  Pool one{threads(tasks()), {.workers = 1}};
  auto hold = started(one, one.submit<Block>({}));
  std::vector<std::string> order;
  auto job = one.submit([&] { order.emplace_back("job"); }, {.priority = 1000});
  TaskGroup group(one);
  group.run([&] { order.emplace_back("group"); });
  hold.cancel();
  ASSERT_TRUE(job.get());
  EXPECT_THAT(order, ElementsAre("group", "job"));
}

TEST_F(ForkingOnThreads, AJobDoesNotWaitForAWorkerThatIsHelping) {
  for (int round = 0; round < 50; ++round) {
    std::atomic<int> arrived = 0;
    TaskGroup group(pool);
    group.run([&] { meet(arrived, 2); });
    wait_until([&] { return arrived == 1; });
    ASSERT_TRUE(pool.submit([&] { ++arrived; }).get());
    group.wait();
  }
}

TEST_F(ForkingOnThreads, ACancelDropsWhatHasNotBegunAndIsSeenByWhatHas) {
  const auto probe = std::make_shared<int>();
  std::atomic<int> begun = 0;
  TaskGroup group(pool);
  for (int item = 0; item < 10; ++item) {
    group.run([&, probe] {
      ++begun;
      wait_until([&] { return group.canceled(); });
    });
  }
  wait_until([&] { return begun == workers; });
  group.cancel();
  group.wait();
  EXPECT_EQ(begun, workers);
  EXPECT_EQ(probe.use_count(), 1);
  EXPECT_FALSE(group.canceled());
}

TEST_F(ForkingOnThreads, AnExceptionThatPassesAGroupCancelsIt) {
  occupy_all();
  const auto throws = [&] {
    TaskGroup group(pool);
    group.run([] { ADD_FAILURE() << "it ran"; });
    throw std::runtime_error("no");
  };
  EXPECT_THROW(throws(), std::runtime_error);
}

TEST(TaskGroupDeathTest, NamesAWaitFromItsOwnFunction) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const Pool pool(inlined({}));
  TaskGroup group(pool);
  EXPECT_DEATH((group.run([&] { group.wait(); }), group.wait()), "own function");
}

}  // namespace
}  // namespace test
