// A program of its own, since it replaces the global allocator.

#include <gtest/gtest.h>

#include "support/allocations.hpp"
#include "support/helpers.hpp"
#include "support/tasks.hpp"

namespace test {
namespace {

using namespace offstage;

TEST(Allocation, NoneOnTheOwningThreadOnceWarm) {
  Pool pool(threads(tasks()), {.workers = 2});
  std::vector<Job<Echo::Response>> jobs(600);
  Scope scope;
  const std::array<int, 30> large_capture{1};
  int delivered = 0;
  const auto frame = [&] {
    for (int i = 0; i < 600; ++i) {
      jobs[i] =
          scope.add(pool.submit<Echo>({.number = i}, {.priority = i % 5}))
              .then([&delivered, large_capture](const auto&) { delivered += large_capture[0]; });
    }
    for (int i = 0; i < 600; i += 3) jobs[i].cancel();
    for (int i = 1; i < 600; i += 3) jobs[i].reprioritize(9);
    while (pool.queued() != 0) pool.pump(1ms);
    pool.drain();
    for (auto& job : jobs) job = {};
  };

  // With the workers held, the queue sees more priorities at once than any frame will show it.
  std::array holds{started(pool, pool.submit<Block>({})), started(pool, pool.submit<Block>({}))};
  for (int priority = 0; priority < 10; ++priority) pool.submit<Echo>({}, {.priority = priority});
  for (auto& hold : holds) hold.cancel();
  pool.drain();
  frame();
  ASSERT_GT(allocations_on_this_thread(), 0) << "the counter works";

  const std::size_t before = allocations_on_this_thread();
  for (int i = 0; i < 20; ++i) frame();
  EXPECT_EQ(allocations_on_this_thread(), before);
  EXPECT_EQ(delivered, 21 * 600);
}

TEST(Allocation, NoneOnAnyThreadForForkJoinOnceWarm) {
  Pool pool(threads(tasks()), {.workers = 2, .log = nullptr});
  std::atomic<std::size_t> covered = 0;
  const auto frame = [&] {
    pool.parallel_for(1000, [&](std::size_t begin, std::size_t end) { covered += end - begin; });
    const auto length = [](std::size_t begin, std::size_t end) { return end - begin; };
    covered += pool.parallel_reduce(1000, std::size_t{0}, length, std::plus());
    TaskGroup group(pool);
    for (int item = 0; item < 20; ++item)
      group.run([&, large = std::array<int, 200>{1}] { covered += large[0]; });
  };

  // A worker allocates as it starts.
  std::array holds{started(pool, pool.submit<Block>({})), started(pool, pool.submit<Block>({}))};
  frame();
  for (auto& hold : holds) hold.cancel();
  pool.drain();

  const std::size_t before = allocations_on_all_threads();
  for (int i = 0; i < 200; ++i) frame();
  EXPECT_EQ(allocations_on_all_threads(), before);
  EXPECT_EQ(covered, 201 * 2020);
}

TEST(Allocation, NoneOnAnyThreadForPostOnceWarm) {
  Pool pool(threads(tasks()), {.workers = 1, .log = nullptr});
  std::atomic<int> calls = 0;
  const auto post_many = [&] {
    for (int i = 0; i < 100; ++i) {
      pool.post([&, large = std::array<int, 220>{1}] { calls += large[0]; });
    }
  };
  auto hold = started(pool, pool.submit<Block>({}));
  post_many();
  hold.cancel();
  pool.drain();

  const std::size_t before = allocations_on_all_threads();
  for (int i = 0; i < 100; ++i) post_many(), pool.drain();
  EXPECT_EQ(allocations_on_all_threads(), before);
  EXPECT_EQ(calls, 101 * 100);
}

TEST(Allocation, ASmallQueuedJobTakesUnder200Bytes) {
  Pool pool(inlined(tasks()));
  constexpr std::size_t count = 20'000;
  const std::size_t before = bytes_allocated_on_this_thread();
  for (std::size_t i = 0; i < count; ++i) pool.submit<Echo>({}).then([](const auto&) {});
  EXPECT_EQ(pool.queued(), count);
  EXPECT_LT((bytes_allocated_on_this_thread() - before) / count, 200);
}

}  // namespace
}  // namespace test
