#include <algorithm>
#include <stdexcept>

#include "offstage/job.hpp"
#include "offstage/promise.hpp"
#include "offstage/test_kit.hpp"
#include "support.hpp"

namespace offstage::gpu::test {
namespace {

using namespace std::chrono_literals;
using Phase = Cover::Phase;

class Booting : public OnLoop {
 public:
  /// Units that each take so many turns.
  Work work(std::size_t units, int calls = 1) {
    const auto unit = [](const Inbox& on, int turns) -> Job<void> {
      while (turns-- > 0) static_cast<void>(co_await next_turn(on));
    };
    return {units, [=, this](std::size_t /*unit*/) {
              ++steps;
              return unit(inbox(), calls);
            }};
  }

  Job<void> frame(Milliseconds after = 16ms) {
    clock.advance(after);
    boot.frame_presented();
    AWAIT(take_turns(4));
  }

  Phase phase() const { return boot.cover().phase; }

  test_kit::ManualClock clock;
  std::vector<std::string> log;
  std::vector<Cover> shown;
  int steps = 0;
  Boot boot{inbox(),
            {.on_change = [this](const Cover& cover) { shown.push_back(cover); },
             .fade = 10ms,
             .clock = clock,
             .log = into(log)}};
};

ASYNC_TEST(Booting, EndsWithNoFramesAndNoTimePassing) {
  boot.add("scene", work(3));
  Ticket tiles;
  tiles = boot.ticket("tiles", [&] {
    tiles.done();
    if (boot.cover().done == boot.cover().total) tiles.finish();
  });
  tiles.expect(5);
  Job<void> booted = boot.start();
  AWAIT(take_turns(30));
  EXPECT_EQ(boot.cover().text(), "tiles 3/8") << "while frames are possible, it waits for them";
  EXPECT_FALSE(booted.settled());

  boot.set_frames_possible(false);
  AWAIT(booted);
  EXPECT_EQ(shown.back(), (Cover{Phase::done, "tiles", 8, 8}));
  EXPECT_EQ(shown[shown.size() - 2].phase, Phase::revealing);
  EXPECT_THAT(log, IsEmpty());
}

ASYNC_TEST(Booting, KeepsDrainingAProducerThatPollsAndRestsOneThatHasStalled) {
  int drains = 0;
  Ticket tiles = boot.ticket("tiles", [&] { ++drains; });
  tiles.expect(2);
  boot.set_frames_possible(false);
  boot.start();
  const auto is_drained = [&](const Inbox& /*inbox*/) -> Job<bool> {
    const int before = drains;
    AWAIT(take_turns(12));
    co_return drains > before + 1;
  };
  EXPECT_TRUE(AWAIT(is_drained(inbox())));
  clock.advance(7999ms);
  EXPECT_TRUE(AWAIT(is_drained(inbox())));
  clock.advance(1ms);
  EXPECT_FALSE(AWAIT(is_drained(inbox())));
  tiles.done();
  EXPECT_TRUE(AWAIT(is_drained(inbox())));
  EXPECT_EQ(boot.cover(), (Cover{Phase::booting, "tiles", 1, 2}));
}

ASYNC_TEST(Booting, LiftsTheCoverOnlyAfterAFrameThatFollowsTheWork) {
  boot.add("scene", work(2));
  boot.start();
  boot.frame_presented();
  AWAIT(take_turns(15));
  EXPECT_EQ(boot.cover(), (Cover{Phase::booting, "scene", 2, 2}));
  AWAIT(frame());
  EXPECT_EQ(phase(), Phase::revealing);
  AWAIT(frame(9ms));
  EXPECT_EQ(phase(), Phase::revealing);
  AWAIT(frame(1ms));
  EXPECT_EQ(phase(), Phase::done);
}

ASYNC_TEST(Booting, YieldsBetweenSteps) {
  int turns = 0;
  std::vector<int> turn_of_step;
  boot.add("scene", {3, [&](std::size_t /*unit*/) {
                       turn_of_step.push_back(turns);
                       return Job<void>();
                     }});
  boot.start();
  EXPECT_THAT(turn_of_step, IsEmpty());
  for (; turn_of_step.size() < 3; ++turns) AWAIT(take_turns(1));
  EXPECT_EQ(std::ranges::adjacent_find(turn_of_step), turn_of_step.end());
}

ASYNC_TEST(Booting, CountsHonestlyDespiteFailuresRepeatsAndLateProducers) {
  boot.add("plain", work(3));
  boot.add("plain", work(50));
  boot.add("split", work(3, 4));
  boot.add("empty", work(0));
  boot.add("failing", {2, [&](std::size_t unit) {
                         if (unit == 0) throw std::runtime_error("it threw");
                         boot.add("late", work(4));
                         Job<void> job;
                         Promise(inbox(), job).settle(failure("it failed"));
                         return job;
                       }});
  {
    Ticket cut_short = boot.ticket("short");
    cut_short.expect(5);
    cut_short.done(2);
    Ticket eager = boot.ticket("eager");
    eager.expect(1);
    eager.done(9);
    boot.ticket("eager").expect(70);
    EXPECT_EQ(boot.cover().text(), "plain 3/14");
  }
  boot.set_frames_possible(false);
  AWAIT(boot.start());

  EXPECT_TRUE(std::ranges::is_sorted(shown, {}, &Cover::done));
  EXPECT_TRUE(std::ranges::is_sorted(shown, {}, &Cover::total));
  EXPECT_TRUE(
      std::ranges::all_of(shown, [](const Cover& each) { return each.done <= each.total; }));
  EXPECT_EQ(shown.front().text(), "plain 6/14");
  EXPECT_EQ(shown.back().text(), "late 18/18");
  EXPECT_EQ(steps, 10);
  EXPECT_THAT(log, ElementsAre("warming failing: it threw", "warming failing: it failed"));
}

ASYNC_TEST(Booting, GivesAStalledTicketEightVisibleSeconds) {
  Ticket stalled = boot.ticket("tiles");
  stalled.expect(10);
  clock.advance(1min);
  boot.start();
  AWAIT(frame(5s));
  boot.set_frames_possible(false);
  clock.advance(1h);
  AWAIT(take_turns(4));
  boot.set_frames_possible(true);
  AWAIT(frame(2999ms));
  EXPECT_EQ(boot.cover(), (Cover{Phase::booting, "tiles", 0, 10}));
  AWAIT(frame(1ms));
  AWAIT(frame());
  AWAIT(frame());
  const Cover lifted{Phase::done, "tiles", 10, 10};
  EXPECT_EQ(boot.cover(), lifted);
  EXPECT_THAT(log, ElementsAre(HasSubstr("tiles: it has taken too long")));

  // As a renderer that is rebuilt would.
  stalled.expect(5);
  const Ticket another = boot.ticket("tiles again");
  boot.add("scene", work(1));
  AWAIT(boot.start());
  AWAIT(frame());
  EXPECT_EQ(steps, 1);
  EXPECT_EQ(boot.cover(), lifted);
  EXPECT_EQ(shown.back(), lifted);
}

ASYNC_TEST(Booting, BuildsAheadOneUnitAFrame) {
  boot.start();
  AWAIT(frame());
  AWAIT(frame());
  EXPECT_EQ(phase(), Phase::done);
  boot.add("moon", work(3));
  for (const int expected : {1, 2, 3, 3}) {
    AWAIT(take_turns(3));
    AWAIT(frame());
    EXPECT_EQ(steps, expected);
  }
}

ASYNC_TEST(Booting, StopsWhenItIsDestroyed) {
  boot.add("scene", work(100));
  Ticket ticket = boot.ticket("tiles");
  Job<void> booted = boot.start();
  AWAIT(take_turns(3));
  boot = Boot(inbox());
  const int begun = steps;
  ticket.done();
  EXPECT_FALSE(co_await booted);
  AWAIT(take_turns(3));
  EXPECT_EQ(steps, begun);
}

ASYNC_TEST(Booting, YieldsForOneTurnOfTheLoop) {
  Job<void> turn = next_turn(inbox());
  EXPECT_FALSE(turn.settled());
  AWAIT(turn);
}

}  // namespace
}  // namespace offstage::gpu::test
