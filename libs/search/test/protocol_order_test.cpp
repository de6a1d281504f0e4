// Each request is answered once and in its turn, whatever it holds and whatever follows it.
#include <atomic>
#include <format>
#include <thread>

#include "maze_net.hpp"
#include "protocol_client.hpp"

namespace offstage::search::detail {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr std::string_view cancel = R"({"type":"cancel"})";
const std::string setup = R"("setup":{"sums":[1,2],"left":100,"mover":0})";

std::string request(const std::string& type, int id, const std::string& fields) {
  return R"({"type":")" + type + R"(","id":)" + std::to_string(id) + "," + fields + "}";
}

struct Messages : ::testing::Test {
  toys::MazePlatform platform;
  Client client{{&rules_of<toys::Maze>}, platform};

  Messages() { client.ask("init", {{"modelUrl", "net"}}); }

  std::vector<Json> finals() {
    std::vector<Json> messages = client.drain();
    std::erase_if(messages, std::not_fn(is_final));
    return messages;
  }
  std::string error_of(const std::string& type, const std::string& fields) {
    const Json reply = client.reply_to(request(type, 7, fields));
    EXPECT_EQ(reply["id"], 7);
    return reply.value("message", "none");
  }
};

TEST_F(Messages, ACancelEndsTheRunningAndWaitingSearchesAndNoLaterOne) {
  const std::string endless = setup + R"(,"budgetS":1e9,"actionId":0)";
  client.protocol.receive(request("search", 1, endless));
  for (int i = 0; i < 50; ++i) ASSERT_TRUE(client.protocol.step());
  client.protocol.receive(request("analyze", 2, endless));
  client.protocol.receive(request("rate", 3, endless));
  client.protocol.receive(request("init", 4, R"("modelUrl":"net")"));
  client.protocol.receive(cancel);
  client.protocol.receive(request("search", 5, setup + R"(,"maxSims":700)"));

  const std::vector<Json> replies = finals();
  ASSERT_EQ(replies.size(), 5);
  EXPECT_GT(replies[0].at("search")["sims"], 0);
  EXPECT_EQ(replies[1].at("analysis")["budgetS"], 1e9);
  EXPECT_EQ(replies[2].at("coach")["budgetS"], 1e9);
  EXPECT_EQ(replies[3]["type"], "ready");
  EXPECT_EQ(replies[4].at("search")["sims"], 700);
}

TEST_F(Messages, ACancelToAnIdleWorkerGetsNoReplyAndEndsNothing) {
  client.protocol.receive(cancel);
  client.protocol.receive(R"({"type":"cancel","id":3})");
  EXPECT_FALSE(client.protocol.step());
  const Json reply = client.reply_to(request("search", 1, setup + R"(,"maxSims":90)"));
  EXPECT_EQ(reply.at("search")["sims"], 90);
}

TEST_F(Messages, AStormFromAnotherThreadIsAnsweredOnceEachAndInOrder) {
  const std::vector<std::string> types{"init", "coach",   "search",   "search", "policy",
                                       "rate", "analyze", "position", "other"};
  const std::vector<std::string> bodies{
      setup + R"(,"maxSims":40,"actionId":3)",
      setup + R"(,"maxSims":9,"seed":5,"actionId":8,"modelUrl":"margin")",
      setup + R"(,"budgetS":1e9,"actionId":0,"threads":2)",
      setup + R"(,"maxSims":"many","modelUrl":"missing")",
      R"("setup":{"sums":[0,0],"left":0,"mover":0},"actionId":0)",
      R"("setup":[],"modelUrl":"net","backends":["broken"])"};
  constexpr int count = 1'000;
  std::atomic<bool> sent = false;
  const std::jthread page([&] {
    Random random(1);
    const auto one_of = [&](const auto& of) {
      return of[random.below(static_cast<int>(of.size()))];
    };
    for (int id = 0; id < count; ++id) {
      const std::string type = one_of(types);
      const std::string body = one_of(bodies);
      client.protocol.receive(request(type, id, body));
      std::this_thread::yield();
      if (body.contains("1e9") || random.below(8) == 0) client.protocol.receive(cancel);
    }
    sent = true;
  });
  while (!sent) client.protocol.step();

  int answered = 0;
  Keys seen;
  for (const Json& message : client.drain()) {
    ASSERT_EQ(message["id"], answered) << message;
    answered += is_final(message) ? 1 : 0;
    seen.insert(message["type"].get<std::string>());
  }
  EXPECT_EQ(answered, count);
  EXPECT_THAT(seen, ::testing::IsSupersetOf({"ready", "result", "error", "loading"}));
}

TEST_F(Messages, EchoesAnIdAsItWasWritten) {
  for (const std::string id :
       {"0", "1.50", "123456789012345678901234", R"("a\"},\u00e9")", "null", R"({"id": [1, 2]})"}) {
    client.protocol.receive(R"({"id" : )" + id + R"( , "type":"coach"})");
    client.protocol.step();
    EXPECT_EQ(client.lines.back(), R"({"type":"result","id":)" + id + R"(,"coach":false})");
  }
  client.lines.clear();
  EXPECT_EQ(client.reply_to("{\"type\":\"coach\",\"id\":[\r\n1\n]}")["id"], Json::array({1}));
  EXPECT_EQ(client.reply_to("\xef\xbb\xbf {\"type\":\"co\\u0061ch\",\"\\u0069d\":4}")["id"], 4);
  EXPECT_EQ(client.reply_to(R"({"type":"coach"})").at("id"), nullptr);
}

TEST_F(Messages, WhatIsNotAJsonObjectGetsAnErrorWithNoId) {
  std::vector<std::string> texts{"hello", "[1,2]", "3",   R"("id")",           "null",
                                 "\xff",  "{} {}", "{,}", R"({"id":1,"a":x})", {"{\0}", 3}};
  const std::string whole = request("policy", 1, setup);
  for (std::size_t size = 0; size < whole.size(); ++size) texts.push_back(whole.substr(0, size));
  for (const std::string& text : texts) {
    const Json reply = client.reply_to(text);
    EXPECT_EQ(reply.at("id"), nullptr) << text;
    EXPECT_THAT(reply.value("message", ""), HasSubstr("JSON")) << text;
  }
}

TEST_F(Messages, NamesTheFieldThatIsWrong) {
  const auto search = [&](const std::string& field) {
    return error_of("search", setup + "," + field);
  };
  EXPECT_EQ(search(R"("budgetS":"2")"), "budgetS: expected a number, found a string");
  EXPECT_EQ(search(R"("budgetS":"NaN")"), "budgetS: expected a finite number");
  EXPECT_EQ(search(R"("maxSims":0)"), "maxSims: expected an integer from 1 to 4294967295, found 0");
  EXPECT_THAT(search(R"("maxSims":1.5)"), StartsWith("maxSims: expected an integer"));
  EXPECT_THAT(search(R"("maxEvals":4294967296)"), StartsWith("maxEvals: expected an integer"));
  EXPECT_THAT(search(R"("seed":-1)"), StartsWith("seed: expected an integer from 0"));
  EXPECT_EQ(search(R"("seed":1,"seed":2)"), R"(field "seed" is given twice)");
  EXPECT_EQ(error_of("rate", setup), R"(missing field "actionId")");
  EXPECT_EQ(error_of("policy", R"("setup":null)"), R"(missing field "setup")");
  EXPECT_EQ(error_of("policy", R"("setup":{"sums":[1,true],"left":1,"mover":0})"),
            "bad setup: sums[1]: expected an integer, found a boolean");
  EXPECT_EQ(error_of("policy", R"("setup":{"sums":[1,2],"left":1,"mover":-1})"),
            "bad setup: mover is negative");
  EXPECT_EQ(error_of("init", R"("game":"maize")"),
            R"(unknown game "maize"; the nearest is "maze")");
  EXPECT_THAT(error_of("init", R"("preset":"ref")"), StartsWith(R"(unknown preset "ref")"));
  EXPECT_EQ(error_of("init", R"("backends":"cpu")"), "backends: expected an array");
  EXPECT_EQ(error_of("init", R"("backends":["cpu",3])"),
            "backends[1]: expected a name or an object");
  EXPECT_EQ(error_of("init", R"("backends":[{}])"), R"(backends[0]: missing field "name")");
  EXPECT_EQ(error_of("coach", R"("modelUrl":false)"),
            "modelUrl: expected a string, found a boolean");
  EXPECT_EQ(client.reply_to(R"({"id":1})")["message"], R"(missing field "type")");
  EXPECT_EQ(client.reply_to(R"({"id":1,"type":5})")["message"], "unknown message type 5");
}

TEST_F(Messages, LeaveTheBacklogOneByOne) {
  const std::string padded = request("coach", 1, R"("x":")" + std::string(100'000, ' ') + '"');
  for (int sent = 0; sent < 3; ++sent) client.protocol.receive(padded);
  EXPECT_EQ(client.protocol.backlog() / 100'000, 3);
  client.protocol.step();
  EXPECT_EQ(client.protocol.backlog() / 100'000, 2);
  client.drain();
  EXPECT_EQ(client.protocol.backlog(), 0);
}

TEST_F(Messages, RefusesAMisspeltFieldAndIgnoresOtherExtras) {
  for (const auto& [type, given, meant] :
       std::vector<std::array<std::string, 3>>{{"search", "maxsims", "maxSims"},
                                               {"search", "budget_s", "budgetS"},
                                               {"analyze", "budgteS", "budgetS"},
                                               {"rate", "maxEval", "maxEvals"},
                                               {"position", "action", "actionId"},
                                               {"init", "model", "modelUrl"},
                                               {"init", "backend", "backends"},
                                               {"coach", "modelURL", "modelUrl"}}) {
    EXPECT_EQ(error_of(type, std::format(R"({},"{}":1)", setup, given)),
              std::format(R"(unknown field "{}"; the nearest is "{}")", given, meant));
  }
  EXPECT_EQ(error_of("search", setup + R"(,"maxSims":1,"max_sims":2,"speed":3,"note":{})"), "none");
  EXPECT_EQ(error_of("policy", setup + R"(,"budget_s":0)"), "none");
  EXPECT_EQ(error_of("init", R"("match":1,"reset":true)"), "none");
}

TEST_F(Messages, PastALimitAreRefusedUnderTheirIds) {
  const auto padded = [](std::size_t size) {
    return R"("x":")" + std::string(size - request("coach", 7, R"("x":"")").size(), '[') + '"';
  };
  EXPECT_EQ(error_of("coach", padded(Protocol::max_bytes)), "none");
  EXPECT_EQ(error_of("coach", padded(Protocol::max_bytes + 1)),
            "the message is longer than 1048576 bytes");
  const auto nested = [](std::size_t depth) {
    return R"("x":)" + std::string(depth - 1, '[') + std::string(depth - 1, ']');
  };
  EXPECT_EQ(error_of("coach", nested(64)), "none");
  EXPECT_EQ(error_of("coach", nested(65)), "the message is nested more than 64 levels deep");
  EXPECT_EQ(client.reply_to(R"({"id":oops,)" + nested(99) + "}").at("id"), nullptr);
}

struct Touchy : toys::Race<2> {
  static std::string describe(const State& /*state*/, Action action) {
    if (action == 0) throw std::runtime_error("a \"bad\"\nword \xff");
    throw action;
  }
};

TEST(Throwing, FromAGameIsAnErrorReply) {
  Client client({&rules_of<Touchy>});
  EXPECT_EQ(client.refusal("position", {{"actionId", 0}}), "a \"bad\"\nword \uFFFD");
  EXPECT_THAT(client.refusal("position", {{"actionId", 1}}), HasSubstr("threw"));
  EXPECT_EQ(client.ask("position")["mover"], 0);
}

TEST(Throwing, FromSendDoesNotRepeatAReply) {
  int calls = 0;
  Protocol protocol({&rules_of<Touchy>}, [&](std::string_view /*message*/) { throw ++calls; });
  protocol.receive("{}");
  EXPECT_THROW(protocol.step(), int);
  EXPECT_FALSE(protocol.step());
  EXPECT_EQ(calls, 1);
}

}  // namespace
}  // namespace offstage::search::detail
