#include <thread>

#include "conformance/suite.hpp"

namespace test {
namespace {

/// A source whose jobs the test settles by hand.
struct Gadget {
  explicit Gadget(const Inbox& its_inbox) : inbox(its_inbox) {}

  static std::string_view kind() { return "gpu"; }
  bool available() const { return fault.empty(); }
  std::string unavailable_reason() const { return fault; }
  static bool supports(const Triangle::Request& request) { return request.up_to < 100; }
  Job<int> submit(const Triangle::Request& /*request*/) {
    Job<int> job;
    open.emplace_back(inbox, job);
    return job;
  }

  Inbox inbox;
  std::string fault;
  std::vector<Promise<int>> open;
};

class Chain : public testing::Test {
 protected:
  Chain() {
    chain.add(gadget);
    chain.add(PoolSource<Triangle>(pool));
  }

  Pool pool{inlined(tasks()), {.workers = 1, .log = nullptr}};
  std::shared_ptr<Gadget> gadget = std::make_shared<Gadget>(pool.inbox());
  SourceChain<Triangle::Request, int> chain{pool.inbox()};
  Outcomes outcomes;
};

static_assert(Source<SourceChain<Triangle::Request, int>, Triangle::Request, int>);

TEST_F(Chain, AsksItsBestSourceFirst) {
  auto job = chain.submit({3});
  gadget->open.at(0).settle(-6);
  EXPECT_EQ(job.get(), -6);
  EXPECT_EQ(chain.kind(), "gpu");
  EXPECT_THAT(chain.fallbacks(), IsEmpty());
  EXPECT_EQ(pool.stats().completed, 0);
}

TEST_F(Chain, PassesOverAnUnavailableSourceAndSaysWhy) {
  gadget->fault = "no adapter";
  EXPECT_EQ(chain.submit({3}).get(), 6);
  EXPECT_EQ(chain.kind(), "pool");
  EXPECT_THAT(chain.fallbacks(), ElementsAre(Fallback{"gpu", "no adapter", 1}));
}

TEST_F(Chain, PassesOnAnUnsupportedRequestWithoutBlame) {
  EXPECT_EQ(chain.submit({100}).get(), 5050);
  EXPECT_THAT(gadget->open, IsEmpty());
  EXPECT_THAT(chain.fallbacks(), IsEmpty());
}

TEST_F(Chain, MovesAJobThatFailsAsUnavailableUnderTheSameHandle) {
  std::vector<int> values;
  const auto note = [&](Result<int> value) { values.push_back(value.value()); };
  auto first = chain.submit({2}).then(note);
  auto second = chain.submit({3}).then(note);
  auto third = chain.submit({4}).then(note);
  third.reprioritize(5);
  EXPECT_EQ(gadget->open.at(2).priority(), 5);
  for (auto& promise : gadget->open) promise.settle(failure(ErrorCode::unavailable, "device lost"));
  pool.drain();
  EXPECT_THAT(values, ElementsAre(10, 3, 6)) << "the new priority moved with its job";
  EXPECT_THAT(chain.fallbacks(), ElementsAre(Fallback{"gpu", "device lost", 3}));
}

TEST_F(Chain, DoesNotRetryAnOrdinaryFailure) {
  auto job = chain.submit({3});
  gadget->open.at(0).settle(failure("out of range", "RANGE"));
  EXPECT_EQ(job.get().error(), (Error{ErrorCode::task_failed, "out of range", "RANGE"}));
  EXPECT_EQ(pool.queued(), 0);
}

TEST_F(Chain, GivesEveryReasonWhenNoSourceIsLeft) {
  auto job = chain.submit({3});
  pool.terminate();
  gadget->open.clear();
  EXPECT_EQ(job.get().error(),
            (Error{ErrorCode::unavailable,
                   "no source could take the request; gpu: its promise was dropped unsettled; "
                   "pool: it is not available"}));
  gadget->fault = "gone";
  EXPECT_FALSE(chain.available());
  EXPECT_EQ(chain.kind(), "none");
  EXPECT_EQ(outcome(chain.submit({3}).get()), "unavailable");
}

TEST_F(Chain, CancelsAJobAtWhicheverSourceHasIt) {
  auto at_gadget = chain.submit({3}, {.key = "tile"}).then(outcomes.note());
  auto at_pool = chain.submit({1'000'000'000}, {.key = "tile"}).then(outcomes.note());
  EXPECT_TRUE(gadget->open.at(0).canceled());
  gadget->open.at(0).settle(failure(ErrorCode::unavailable, "too late to matter"));
  at_pool.cancel();
  EXPECT_EQ(pool.queued(), 0);
  pool.drain();
  EXPECT_THAT(outcomes, ElementsAre("canceled", "canceled"));
}

TEST_F(Chain, RelaysProgress) {
  Progress seen;
  chain.submit({3}).on_progress([&](Progress progress) { seen = progress; });
  gadget->open.at(0).progress(1, 4);
  pool.pump();
  EXPECT_EQ(seen, (Progress{1, 4}));
}

TEST_F(Chain, MayGoBeforeItsJobs) {
  auto job = chain.submit({3}, {.key = "tile"});
  chain = SourceChain<Triangle::Request, int>(pool.inbox());
  gadget.reset();
  EXPECT_EQ(outcome(job.get()), "unavailable");
}

TEST(Promise, MayBeSettledOnAnotherThreadWhileItsOwnerCancelsOrLeaves) {
  for (int round = 0; round < 300; ++round) {
    std::optional<Inbox> inbox(std::in_place);
    Job<std::string> job;
    const std::jthread worker([promise = Promise(*inbox, job)]() mutable {
      promise.progress(1, 2);
      promise.settle(std::string(100, 'x'));
      promise.settle("twice");
    });
    if (round % 3 == 1) job.cancel();
    if (round % 3 == 2) inbox.reset();
    const auto result = job.get();
    const auto expected = std::array{"ok", "canceled", "terminated"}[round % 3];
    ASSERT_EQ(outcome(result), expected);
    ASSERT_EQ(result.value_or(""), std::string(result ? 100 : 0, 'x'));
  }
}

}  // namespace
}  // namespace test
