// What happens to one end of a chain of jobs reaches the other, in one pump and with a flat stack.

#include "conformance/suite.hpp"

namespace test {
namespace {

constexpr int links = 100'000;

/// Makes a job that waits for another.
struct Link {
  const char* name;
  Job<int> (*make)(Pool& pool, Job<int> input);
};

void PrintTo(const Link& link, std::ostream* out) { *out << link.name; }

Job<int> by_after(Pool& pool, Job<int> input) {
  return after(std::move(input)).submit<Ticket>(pool, [](int) { return Empty{}; });
}

Job<int> by_coroutine(Pool& /*pool*/, Job<int> input) { co_return co_await input; }

class LongChain : public testing::TestWithParam<Link> {
 protected:
  LongChain() {
    last = scope.add(pool->submit<Ticket>({}, {.key = "first"}));
    for (int i = 0; i < links; ++i) last = GetParam().make(*pool, std::move(last));
    last.then(outcomes.note());
  }

  Outcomes outcomes;
  std::optional<Pool> pool{std::in_place, inlined(tasks()), PoolOptions{.workers = 1}};
  Scope scope;
  Job<int> last;
};

INSTANTIATE_TEST_SUITE_P(Core, LongChain,
                         testing::Values(Link{"after", by_after}, Link{"coroutine", by_coroutine}),
                         testing::PrintToStringParamName());

TEST_P(LongChain, IsCancelledFromItsLastJob) {
  last.cancel();
  EXPECT_EQ(pool->queued(), 0);
  pool->pump();
  EXPECT_THAT(outcomes, ElementsAre("canceled"));
}

TEST_P(LongChain, IsCancelledFromItsFirstJob) {
  pool->submit<Echo>({}, {.key = "first"});
  pool->pump();
  EXPECT_THAT(outcomes, ElementsAre("canceled"));
}

TEST_P(LongChain, IsDroppedWithItsFirstJobsScope) {
  scope.clear();
  EXPECT_TRUE(last.settled());
  pool->pump();
  EXPECT_THAT(outcomes, IsEmpty());
}

TEST_P(LongChain, IsReprioritisedFromItsLastJob) {
  last.reprioritize(-1);
  auto later = pool->submit<Ticket>({});
  EXPECT_EQ(later.get(), 1);
}

TEST_P(LongChain, EndsWithTerminate) {
  pool->terminate();
  EXPECT_THAT(outcomes, ElementsAre("terminated"));
}

TEST_P(LongChain, EndsWithItsPool) {
  pool.reset();
  EXPECT_TRUE(last.settled());
  EXPECT_THAT(outcomes, IsEmpty());
}

}  // namespace
}  // namespace test
