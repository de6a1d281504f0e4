// A service that has jobs of its own, or takes its requests in batches.

#include <stdexcept>
#include <thread>

#include "conformance/suite.hpp"
#include "support/signals.hpp"

namespace test {
namespace {

class Foreman {
 public:
  /// Has its own pool work out the triangle number, or with 0 hold for ever.
  struct Delegate {
    static constexpr std::string_view name = "foreman.delegate";
    static constexpr int version = 1;
    using Response = int;
    int up_to;
  };
  /// Gives the size of its batch, times 100, plus the jobs that its pool holds.
  struct Count {
    static constexpr std::string_view name = "foreman.count";
    static constexpr int version = 1;
    using Response = int;
    bool throws = false;
  };
  struct Wait {
    static constexpr std::string_view name = "foreman.wait";
    static constexpr int version = 1;
    using Response = int;
    std::string until_file;
  };
  /// Gives its text back after a wait, or with none a job of another inbox.
  struct Repeat {
    static constexpr std::string_view name = "foreman.repeat";
    static constexpr int version = 1;
    using Response = std::string;
    std::string text;
  };
  using Requests = offstage::Requests<Delegate, Count, Wait, Repeat>;

  static Job<std::string> handle(const Repeat& request, ServiceContext& context) {
    return request.text.empty() ? ready_job(Inbox(), std::string()) : repeat(request, context);
  }
  static Job<std::string> repeat(const Repeat& request, ServiceContext& context) {
    Job<int> later;
    Promise(context.inbox(), later).settle(0);
    std::ignore = co_await later;
    co_return request.text;
  }

  Job<int> handle(Delegate request, ServiceContext& context) {
    if (!pool_)
      pool_.emplace(threads(tasks()), PoolOptions{.workers = 1, .inbox = &context.inbox()});
    if (request.up_to != 0) return pool_->submit<Triangle>({request.up_to});
    return pool_->submit<Hold>({}).transform([](Empty) { return 0; });
  }

  void handle(std::vector<Call<Count>> calls) {
    if (calls.back().request.throws) throw std::runtime_error("miscounted");
    const std::size_t held = pool_ ? pool_->stats().active + pool_->queued() : 0;
    for (auto& call : calls) call.reply.send(static_cast<int>(100 * calls.size() + held));
  }

  static Steps<int> handle(Wait request, ServiceContext& context) {
    context.progress(0, 1);
    while (!is_raised(request.until_file)) co_await context.step();
    co_return 0;
  }

 private:
  std::optional<Pool> pool_;
};

class ServiceJobs : public testing::TestWithParam<Workers (*)(Registry)> {
 protected:
  LogBook book;
  Service<Foreman> foreman{GetParam()(service<Foreman>()), {.log = book.log()}};
};

INSTANTIATE_TEST_SUITE_P(Core, ServiceJobs,
                         testing::Values(static_cast<Workers (*)(Registry)>(threads), inlined),
                         [](const auto& port) { return port.index == 0 ? "thread" : "inline"; });

TEST_P(ServiceJobs, WakeTheServiceAndAnswerItsRequests) {
  for (int up_to = 1; up_to < 300; ++up_to) {
    ASSERT_EQ(foreman.submit(Foreman::Delegate{up_to}).get(), up_to * (up_to + 1) / 2);
  }
}

TEST_P(ServiceJobs, AreCancelledWithTheirRequestOrTheService) {
  auto endless = started(foreman, foreman.submit(Foreman::Delegate{0}));
  auto behind = foreman.submit(Foreman::Delegate{3});
  EXPECT_EQ(foreman.submit(Foreman::Count{}).get(), 102);
  endless.cancel();
  EXPECT_EQ(outcome(endless.get()), "canceled");
  EXPECT_EQ(behind.get(), 6);
  endless = started(foreman, foreman.submit(Foreman::Delegate{0}));
  foreman.terminate();
  EXPECT_EQ(outcome(endless.get()), "terminated");
}

TEST_P(ServiceJobs, ABatchIsAllThatWaitInARowLessTheCancelled) {
  const Flag go;
  started(foreman, foreman.submit(Foreman::Wait{go.path}));
  std::vector<Job<int>> jobs;
  for (int job = 0; job < 6; ++job) {
    if (job == 4) foreman.submit(Foreman::Wait{go.path});
    jobs.push_back(foreman.submit(Foreman::Count{}));
  }
  jobs[1].cancel();
  go.raise();
  std::vector<int> answers;
  answers.reserve(jobs.size());
  for (auto& job : jobs) answers.push_back(job.get().value_or(0));
  EXPECT_THAT(answers, ElementsAre(300, 0, 300, 300, 200, 200));
}

TEST_P(ServiceJobs, ABatchThatThrowsFailsItsRequests) {
  EXPECT_EQ(foreman.submit(Foreman::Count{true}).get().error().message, "miscounted");
  EXPECT_EQ(foreman.submit(Foreman::Count{}).get(), 100);
  EXPECT_THAT(book.warnings(), testing::Contains(HasSubstr("miscounted")));
}

TEST_P(ServiceJobs, MayReferToTheirRequest) {
  const std::string text(99, 'x');
  EXPECT_EQ(foreman.submit(Foreman::Repeat{text}).get(), text);
}

TEST(ServiceJobsDeathTest, OfAnotherInboxAreAMistake) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  Service<Foreman> foreman(inlined(service<Foreman>()));
  EXPECT_DEATH((foreman.submit(Foreman::Repeat{}), foreman.pump()), "context.inbox");
}

}  // namespace
}  // namespace test
