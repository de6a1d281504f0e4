#include "conformance/suite.hpp"

namespace test {
namespace {

TEST_P(EveryPort, KeepsAServicesStateAndHandlesItsRequestsInOrder) {
  auto service = make_service();
  std::vector<Job<int>> jobs(300);
  for (auto& job : jobs) job = service.submit<Desk::Add>({1});
  jobs.back().reprioritize(9);
  for (int i = 0; i < 300; ++i) ASSERT_EQ(jobs[i].get(), 101 + i);
  EXPECT_EQ(service.stats().completed, 300);
}

TEST_P(EveryPort, ServesOtherRequestsWhileAReplyIsDeferred) {
  auto service = make_service();
  auto far = service.submit<Desk::Await>({110});
  auto near = service.submit<Desk::Await>({105});
  EXPECT_EQ(service.submit<Desk::Add>({6}).get(), 106);
  EXPECT_EQ(near.get(), 106);
  EXPECT_FALSE(far.settled());
  service.submit<Desk::Add>({6});
  EXPECT_EQ(far.get(), 112);
}

TEST_P(EveryPort, SettlesADeferredRequestThatIsCancelledOrOverdue) {
  auto service = make_service({.clock = time.clock()});
  auto canceled = started(service, service.submit<Desk::Await>({101}));
  auto overdue = started(service, service.submit<Desk::Await>({101}, {.deadline = 1h}));
  canceled.cancel();
  EXPECT_EQ(outcome(canceled.get()), "canceled");
  time.advance(3'600'000);
  EXPECT_EQ(outcome(overdue.get()), "timed_out");
  service.drain();
  EXPECT_EQ(service.submit<Desk::Add>({1}).get(), 101) << "its late replies go nowhere";
}

TEST_P(EveryPort, NeverHandlesARequestThatWasCancelledWhileItWaited) {
  auto service = make_service();
  auto thinking = started(service, service.submit<Desk::Think>({}));
  auto dropped = service.submit<Desk::Add>({1}, {.key = "slider"});
  auto kept = service.submit<Desk::Add>({10}, {.key = "slider"});
  EXPECT_EQ(outcome(dropped.get()), "canceled");
  thinking.cancel();
  EXPECT_EQ(kept.get(), 110);
}

TEST_P(EveryPort, InterruptsWhatWasSentBeforeAndNothingAfter) {
  auto service = make_service();
  service.interrupt();
  auto running = started(service, service.submit<Desk::Think>({}));
  auto waiting = service.submit<Desk::Think>({});
  service.interrupt();
  auto later = service.submit<Desk::Think>({.steps = 20});
  EXPECT_EQ(running.get(), true);
  EXPECT_EQ(waiting.get(), true);
  EXPECT_EQ(later.get(), false);
}

TEST_P(EveryPort, DeliversEventsInOrderWithRepliesAndOnlyInPump) {
  auto service = make_service();
  std::vector<std::string> seen;
  service.on<Desk::Changed>([&](Desk::Changed event) {
    seen.push_back(testing::PrintToString(event.history.release()));
  });
  const auto note = [&](Result<int> total) { seen.push_back(std::to_string(total.value())); };
  service.submit<Desk::Add>({1}).then(note);
  service.submit<Desk::Add>({2}).then(note);
  ASSERT_TRUE(service.submit<Desk::Think>({1}).get());
  EXPECT_THAT(seen, IsEmpty());
  service.pump();
  EXPECT_THAT(seen, ElementsAre("{ 100, 101 }", "101", "{ 100, 101, 103 }", "103"));
  EXPECT_EQ(service.stats().completed, 3) << "events are not jobs";
}

struct NewerChanged {
  static constexpr std::string_view name = Desk::Changed::name;
  static constexpr int version = 2;
  Buffer<int> history;
};

TEST_P(EveryPort, DropsAnEventOfAnotherVersionWithAWarning) {
  auto service = make_service();
  service.on<NewerChanged>([](const NewerChanged&) { ADD_FAILURE() << "it was delivered"; });
  service.submit<Desk::Add>({1});
  service.drain();
  EXPECT_THAT(book.warnings(), ElementsAre(AllOf(HasSubstr("desk.changed"), HasSubstr("version"))));
}

TEST_P(EveryPort, TicksAServiceWithNoRequestToPromptIt) {
  auto service = make_service();
  std::vector<int> left;
  service.on<Desk::Ticked>([&](Desk::Ticked event) { left.push_back(event.left); });
  EXPECT_EQ(service.submit<Desk::Metronome>({.count = 3, .every_ms = 2}).get(), 100);
  service.pump();
  EXPECT_THAT(left, ElementsAre(2, 1, 0));
}

TEST_P(EveryPort, ServesRequestsBetweenTicksThatNeverPause) {
  auto service = make_service();
  started(service, service.submit<Desk::Metronome>({.count = 1'000'000'000, .every_ms = 0}));
  EXPECT_EQ(service.submit<Desk::Add>({1}).get(), 101);
}

TEST_P(EveryPort, CostsAMishandledReplyOnlyItsOwnRequest) {
  auto service = make_service();
  EXPECT_EQ(service.submit<Desk::Fumble>({"throw"}).get().error().message, "spilt the ink");
  EXPECT_THAT(service.submit<Desk::Fumble>({"drop"}).get().error().message, HasSubstr("dropped"));
  const std::string long_text(200, 'x');
  EXPECT_EQ(service.submit<Desk::Fumble>({long_text}).get(), long_text);
  EXPECT_EQ(service.submit<Desk::Add>({1}).get(), 101);
}

TEST_P(EveryPort, SettlesFiftyOpenRequestsWhenAServiceIsTerminated) {
  auto service = make_service();
  for (int i = 0; i < 30; ++i) service.submit<Desk::Await>({999}).then(outcomes.note());
  started(service, service.submit<Desk::Think>({})).then(outcomes.note());
  for (int i = 0; i < 19; ++i) service.submit<Desk::Add>({1}).then(outcomes.note());
  EXPECT_TRUE(service.available());
  service.terminate();
  EXPECT_FALSE(service.available());
  EXPECT_THAT(outcomes, AllOf(SizeIs(50), Each("terminated")));
  EXPECT_THAT(book.warnings(), IsEmpty());
}

TEST_P(EveryPort, SharesAnInboxBetweenAServiceAndAPool) {
  Pool pool = make_pool();
  auto service = make_service({.inbox = &pool.inbox()});
  auto job = after(service.submit<Desk::Add>({1})).submit<Triangle>(pool, [](int total) {
    return Triangle::Request{total};
  });
  EXPECT_EQ(job.get(), 101 * 102 / 2);
}

}  // namespace
}  // namespace test
