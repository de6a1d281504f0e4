// What is particular to services on the core's own ports.

#include <map>
#include <unordered_map>

#include "conformance/suite.hpp"

namespace test {
namespace {

TEST(Handle, CrossesTheThreadPortAndNoEncodingOne) {
  const Handle handle(std::make_shared<const int>(7));
  Service<Desk> on_thread(threads(desk()));
  EXPECT_EQ(on_thread.submit<Desk::Unwrap>({handle}).get(), 7);
  EXPECT_EQ(on_thread.submit<Desk::Unwrap>({Handle(std::make_shared<float>())}).get(), -1);

  Service<Desk> encoded(inlined(desk()), {.log = nullptr});
  EXPECT_EQ(encoded.submit<Desk::Unwrap>({}).get(), -1);
  const Error error = encoded.submit<Desk::Unwrap>({handle}).get().error();
  EXPECT_EQ(error.code, ErrorCode::bad_payload);
  EXPECT_THAT(error.message, HasSubstr("cannot carry a Handle"));
}

TEST(Service, IsUnavailableWithTheReasonIfItCannotBeBuilt) {
  for (const auto& make : {threads, inlined}) {
    Service<Desk> in_debt(make(service<Desk>(-1)), {.log = nullptr});
    EXPECT_EQ(in_debt.submit<Desk::Add>({}).get().error(),
              (Error{ErrorCode::unavailable, "no worker could start: the desk is in debt"}));
    EXPECT_FALSE(in_debt.available());
  }
}

TEST(Service, FailsItsRequestsOnAWorkerThatServesSomethingElse) {
  for (const auto& make : {threads, inlined}) {
    Service<Desk> misplaced(make(tasks()), {.log = nullptr});
    EXPECT_EQ(outcome(misplaced.submit<Desk::Add>({}).get()), "unknown_task");
  }
}

TEST(Service, TicksInlineByTheInjectedClock) {
  FakeClock time;
  Service<Desk> service(inlined(desk()), {.clock = time.clock()});
  int ticks = 0;
  service.on<Desk::Ticked>([&](Desk::Ticked) { ++ticks; });
  service.pump();
  service.submit<Desk::Metronome>({.count = 5, .every_ms = 10});
  std::vector<int> seen;
  for (const double ms : {0, 9, 1, 9, 1}) {
    time.advance(ms);
    service.pump();
    seen.push_back(ticks);
  }
  EXPECT_THAT(seen, ElementsAre(0, 0, 1, 1, 2));
}

/// Two of these have one shape on the wire, and different layouts in memory.
template <class Map>
struct Tally {
  static constexpr std::string_view name = "test.tally";
  static constexpr int version = 1;
  using Response = Map;
  Map counts;
};
using Ordered = std::map<int, int>;
using Hashed = std::unordered_map<int, int>;

struct TallyServer {
  using Requests = offstage::Requests<Tally<Ordered>>;
  static void handle(Tally<Ordered> request, Reply<Ordered> reply) {
    reply.context().emit(request);
    ++request.counts[3];
    reply.send(std::move(request.counts));
  }
};

struct TallyTask {
  static constexpr std::string_view name = "test.tally";
  static constexpr int version = 1;
  using Request = Tally<Ordered>;
  using Response = Ordered;
  static Ordered run(Request request, Context& /*context*/) {
    ++request.counts[3];
    return std::move(request.counts);
  }
};

struct TallyClient {
  using Requests = offstage::Requests<Tally<Hashed>>;
};

TEST(Service, TakesAClientsOwnTypesOfTheSameShapeOnEveryPort) {
  const Hashed sent{{1, 10}, {2, 20}};
  const Hashed answer{{1, 10}, {2, 20}, {3, 1}};
  for (const auto& make : {threads, inlined}) {
    Service<TallyClient> client(make(service<TallyServer>()));
    Hashed heard;
    client.on<Tally<Hashed>>([&](Tally<Hashed> event) { heard = std::move(event.counts); });
    EXPECT_EQ(client.submit(Tally<Hashed>{sent}).get(), answer);
    client.pump();
    EXPECT_EQ(heard, sent);

    Service<TallyClient> of_a_task(make(registry<TallyTask>()));
    EXPECT_EQ(of_a_task.submit(Tally<Hashed>{sent}).get(), answer);
  }
}

TEST(Registry, HoldsTasksBesideOneService) {
  Registry both = registry<Echo>();
  ASSERT_TRUE(both.add(desk()));
  EXPECT_FALSE(both.add(desk()));
  EXPECT_EQ(Service<Desk>(threads(both)).submit<Desk::Add>({1}).get(), 101);
  EXPECT_EQ(Pool(threads(both)).submit<Echo>({.number = 4}).get().value().number, 4);
}

}  // namespace
}  // namespace test
