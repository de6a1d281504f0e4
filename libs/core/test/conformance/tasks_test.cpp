#include <algorithm>
#include <cstring>

#include "conformance/suite.hpp"

namespace test {
namespace {

/// Echo, as another build might define it.
template <int Version, class Shape = Echo::Request>
struct OtherEcho {
  static constexpr std::string_view name = Echo::name;
  static constexpr int version = Version;
  using Request = Shape;
  using Response = Echo::Response;
  static Response run(const Request& /*request*/, Context& /*context*/) {
    ADD_FAILURE() << "a mismatched task ran";
    return {};
  }
};

struct Stranger : OtherEcho<1> {
  static constexpr std::string_view name = "test.stranger";
};

Scale::Request ramp() {
  std::vector<float> values(10'000);
  std::ranges::generate(values, [next = -3.3F]() mutable { return next += 1; });
  return {.factor = 1.1F, .values = std::move(values)};
}

TEST_P(EveryPort, GivesTheSameBytesAsRunInline) {
  const auto expected = run_inline<Scale>(ramp()).value().values;
  for (const int workers : {1, 4}) {
    const auto values = make_pool({.workers = workers}).submit<Scale>(ramp()).get().value().values;
    ASSERT_EQ(values.size(), expected.size());
    EXPECT_EQ(std::memcmp(values.data(), expected.data(), values.size() * sizeof(float)), 0);
  }
}

TEST_P(EveryPort, LeavesAMovedBufferEmpty) {
  Pool pool = make_pool();
  Buffer<float> values{1, 2, 3};
  auto job = pool.submit<Scale>({.factor = 2, .values = std::move(values)});
  EXPECT_TRUE(values.empty());  // NOLINT(bugprone-use-after-move): that state is promised
  EXPECT_THAT(job.get().value().values.release(), ElementsAre(2, 4, 6));
}

TEST_P(EveryPort, CapturesTheRequestWhenItIsSubmitted) {
  Pool pool = make_pool();
  auto blocker = occupy(pool);
  Echo::Request request{.number = 1, .text = std::string(100, 'a')};
  auto job = pool.submit<Echo>(request);
  request.number = 2;
  request.text[0] = 'b';
  blocker.cancel();
  const auto echoed = job.get().value();
  EXPECT_EQ(echoed.number, 1);
  EXPECT_EQ(echoed.text, std::string(100, 'a'));
}

TEST_P(EveryPort, FailsATaskThatTheWorkerDoesNotServe) {
  Pool pool = make_pool();
  EXPECT_EQ(pool.submit<Stranger>({}).get().error(),
            (Error{ErrorCode::unknown_task, "Unknown task test.stranger"}));
  EXPECT_EQ(outcome(pool.submit<Echo>({}).get()), "ok");
}

TEST_P(EveryPort, RefusesAnOlderOrANewerVersion) {
  Pool pool = make_pool();
  const Error older = pool.submit<OtherEcho<1>>({}).get().error();
  const Error newer = pool.submit<OtherEcho<3>>({}).get().error();
  EXPECT_EQ(older.code, ErrorCode::version_mismatch);
  EXPECT_EQ(newer.code, ErrorCode::version_mismatch);
  const auto names_it =
      AllOf(HasSubstr("version mismatch"), HasSubstr("test.echo"), HasSubstr("2"));
  EXPECT_THAT(older.message, AllOf(names_it, HasSubstr("1")));
  EXPECT_THAT(newer.message, AllOf(names_it, HasSubstr("3")));
}

TEST_P(EveryPort, RefusesAChangedShapeWhoseVersionWasNotRaised) {
  struct Renamed {
    int count;
    std::string text;
  };
  Pool pool = make_pool();
  EXPECT_EQ(outcome(pool.submit<OtherEcho<Echo::version, Renamed>>({}).get()), "version_mismatch");
}

TEST_P(EveryPort, CostsAFailingTaskOnlyItsOwnJob) {
  Pool pool = make_pool();
  EXPECT_EQ(pool.submit<Ticket>({}).get(), 1);
  EXPECT_EQ(pool.submit<Fail>({Fail::How::by_result}).get().error(),
            (Error{ErrorCode::task_failed, "the brush is dry", "DRY"}));
  EXPECT_EQ(pool.submit<Fail>({Fail::How::by_exception}).get().error(),
            (Error{ErrorCode::task_failed, "out of paint"}));
  EXPECT_EQ(outcome(pool.submit<Fail>({Fail::How::by_throwing_an_int}).get()), "task_failed");
  EXPECT_EQ(pool.submit<Ticket>({}).get(), 2) << "the same worker, with its scratch";
}

TEST_P(EveryPort, LogsEachWorkerAsReadyWithItsSortedNames) {
  Pool pool = make_pool({.workers = 2});
  pump_until(pool, [&] { return book.lines(LogLevel::info).size() == 2; });
  const std::string names = " is ready: test.block test.chatter test.echo test.fail test.hold";
  EXPECT_THAT(book.lines(LogLevel::info),
              testing::UnorderedElementsAre(testing::StartsWith("worker 0" + names),
                                            testing::StartsWith("worker 1" + names)));
}

TEST_P(EveryPort, RunsNestedStepsToTheirEnd) {
  Pool pool = make_pool();
  EXPECT_EQ(pool.submit<Triangle>({.up_to = 100}).get(), 5050);
  EXPECT_EQ(pool.submit<Triangle>({.up_to = 9, .fail_at = 4}).get().error().message,
            "failed in a step");
  EXPECT_EQ(pool.submit<Triangle>({.up_to = 9, .throw_at = 4}).get().error().message,
            "thrown in a step");
}

TEST_P(EveryPort, GivesAWorkerEachSharedValueOnce) {
  Pool pool = make_pool();
  const SumShared::Table table(Buffer<std::int32_t>{1, 2, 3});
  const SumShared::Table other(Buffer<std::int32_t>{10, 20, 30});
  const auto first = pool.submit<SumShared>({{table, {}, table}}).get().value();
  // Had the first been dropped, this one would take its memory.
  const auto between = pool.submit<SumShared>({{other}}).get().value();
  const auto second = pool.submit<SumShared>({{table, other}}).get().value();
  EXPECT_EQ(first.sum, 12);
  EXPECT_EQ(second.sum, 66);
  EXPECT_EQ(first.address, second.address);
  EXPECT_NE(first.address, between.address);
}

TEST_P(EveryPort, SendsASharedValueAgainAfterAnEviction) {
  Pool pool = make_pool({.workers = 1, .shared_cache_bytes = 1});
  const SumShared::Table ones(Buffer<std::int32_t>{1, 1});
  const SumShared::Table twos(Buffer<std::int32_t>{2, 2});
  for (int round = 0; round < 3; ++round) {
    EXPECT_EQ(pool.submit<SumShared>({{ones}}).get().value().sum, 2);
    EXPECT_EQ(pool.submit<SumShared>({{twos}}).get().value().sum, 4);
  }
}

TEST_P(EveryPort, CoalescesProgressAndEndsOnTheLastReport) {
  Pool pool = make_pool();
  std::vector<Progress> seen;
  pool.submit<Chatter>({100'003})
      .on_progress([&](Progress progress) { seen.push_back(progress); })
      .then([&](const auto&) { EXPECT_EQ(seen.back(), (Progress{100'003, 100'003})); });
  std::size_t pumps = 0;
  pump_until(pool, [&] { return ++pumps, pool.stats().completed == 1; });
  EXPECT_LE(seen.size(), pumps);
  EXPECT_TRUE(std::ranges::is_sorted(seen, {}, &Progress::done));
}

TEST_P(EveryConcurrentPort, NeverRunsATaskOnTheOwningThread) {
  Pool pool = make_pool({.workers = 2});
  std::vector<Job<std::string>> queued(50);
  for (auto& job : queued) job = pool.submit<Whereabouts>({});
  const std::string here = run_inline<Whereabouts>({}).value();
  EXPECT_NE(pool.submit<Whereabouts>({}, {.priority = -1}).get().value(), here);
  for (auto& job : queued) EXPECT_NE(job.get().value(), here);
}

}  // namespace
}  // namespace test
