#include <nlohmann/json.hpp>

#include "conformance/suite.hpp"

namespace test {
namespace {

using nlohmann::json;

/// Each event as "phase name time", in the file's order.
std::vector<std::string> outline(const Trace& trace) {
  std::vector<std::string> lines;
  const json parsed = json::parse(trace.json());
  for (const json& event : parsed.at("traceEvents")) {
    const std::string phase = event.at("ph");
    std::string line = phase + ' ' + event.at("name").get<std::string>() + ' ';
    line += phase == "M" ? event.at("args").at("name").get<std::string>() : event.at("ts").dump();
    if (phase == "X") line += " for " + event.at("dur").dump();
    lines.push_back(line);
  }
  return lines;
}

TEST(Trace, ShowsAJobsWaitRunAndDelivery) {
  FakeClock time;
  time.advance(5000);
  Trace trace;
  Pool pool(inlined(tasks()), {.workers = 2, .clock = time.clock(), .trace = &trace});
  pool.submit<Triangle>({1}, {.priority = 4}).then([](const auto&) {});
  time.advance(2);
  pool.pump();
  time.advance(0.0305);
  pool.submit<Triangle>({1}).then([&](const auto&) {}).cancel();
  time.advance(1);
  pool.drain();

  EXPECT_THAT(
      outline(trace),
      ElementsAre("M process_name pool 1", "M thread_name worker 0", "M thread_name worker 1",
                  "b wait 2030.5", "e wait 2030.5", "b wait 0.0", "e wait 2000.0",
                  "X test.triangle 2000.0 for 1030.499", "b delivery 3030.5", "e delivery 3030.5"));
  const json events = json::parse(trace.json()).at("traceEvents");
  EXPECT_EQ(events[3]["args"]["outcome"], "canceled");
  EXPECT_EQ(events[7]["args"],
            (json{{"job", 1}, {"task", "test.triangle"}, {"priority", 4}, {"outcome", "ok"}}));
  EXPECT_EQ(events[7]["tid"], events[1]["tid"]);
}

TEST(Trace, ShowsTheWaitForALatePump) {
  FakeClock time;
  Trace trace;
  Pool pool(threads(tasks()), {.workers = 1, .clock = time.clock(), .trace = &trace});
  pool.submit<Echo>({}).then([](const auto&) {});
  ASSERT_TRUE(pool.submit<Echo>({}).get());
  time.advance(16);
  pool.pump();
  EXPECT_EQ(outline(trace).back(), "e delivery 16000.0");
}

TEST(Trace, KeepsAWorkersSlicesApartThoughTheirTimesAreRoundedDown) {
  Trace trace;
  Pool pool(threads(tasks()), {.workers = 1, .trace = &trace});
  for (int i = 0; i < 1000; ++i) pool.submit<Chatter>({100});
  pool.drain();

  const json parsed = json::parse(trace.json());
  std::int64_t last_end = 0;
  for (const json& event : parsed.at("traceEvents")) {
    if (event.at("ph") != "X") continue;
    const auto nanoseconds = [&](const char* field) {
      return static_cast<std::int64_t>(event.at(field).get<double>() * 1000);
    };
    ASSERT_GE(nanoseconds("ts"), last_end);
    last_end = nanoseconds("ts") + nanoseconds("dur");
  }
  EXPECT_GT(last_end, 0);
}

struct Awkward : Echo {
  static constexpr std::string_view name = "\"},\\\n<é>";
};

TEST(Trace, KeepsANameAsTextAndOnlyTheLatestJobs) {
  Trace trace(2);
  Pool pool(inlined(registry<Awkward>()), {.workers = 1, .trace = &trace});
  Service<Desk> service(inlined(desk()), {.trace = &trace});
  for (int i = 0; i < 4; ++i) ASSERT_TRUE(pool.submit<Awkward>({}).get());
  ASSERT_TRUE(service.submit<Desk::Add>({}).get());

  using testing::Contains;
  using testing::StartsWith;
  EXPECT_THAT(outline(trace),
              AllOf(Contains(StartsWith("X " + std::string(Awkward::name))).Times(1),
                    Contains("M process_name service 2"), Contains(StartsWith("b desk.add"))));
  EXPECT_EQ(json::parse(trace.json()).at("otherData").at("jobsLeftOut"), 3);
}

TEST(Trace, IsValidWhenEmpty) { EXPECT_THAT(outline(Trace()), IsEmpty()); }

}  // namespace
}  // namespace test
