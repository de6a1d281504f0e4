#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <vector>

#include "shell.hpp"
#include "tiny_onnx.hpp"

namespace offstage::cli::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

const std::string serve = word(OFFSTAGE_COMMAND) + " serve search";
const std::string serve_connect4 = serve + " --game connect4";
const std::string init = R"({"type":"init","id":1})";
const std::string empty_grid =
    R"("setup":{"grid":[".......",".......",".......",".......",".......","......."]})";
const std::string endless = R"({"type":"search","id":2,"budgetS":1e9,)" + empty_grid + "}";

/// The final replies, from a run that must go well.
std::vector<json> replies(const Outcome& outcome) {
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.err, "");
  std::vector<json> finals;
  std::istringstream lines(outcome.out);
  for (std::string line; std::getline(lines, line);) {
    const json message = json::parse(line);
    if (message["type"] != "progress" && message["type"] != "loading") finals.push_back(message);
  }
  return finals;
}

TEST(ServeSearch, AnswersAFileOfRequestsAndFindsTheWin) {
  const std::string search = R"({"type":"search","id":2,"maxSims":500,"setup":{"grid":
      [".......",".......",".......",".....xo",".....xo",".....xo"]}})";
  const auto all = replies(shell(serve_connect4 + " --threads 2", init + "\n" + search + "\n"));
  ASSERT_EQ(all.size(), 2);
  EXPECT_EQ(all[0]["backend"], "builtin");
  EXPECT_EQ(all[1]["action"], 5);
  EXPECT_TRUE(replies(shell(serve)).empty());
}

TEST(ServeSearch, PlaysAzulUnlessItIsToldOtherwise) {
  const std::string position = "\n{\"type\":\"position\"}\n";
  const auto all =
      replies(shell(serve, position + R"({"type":"init","game":"connect4"})" + position));
  ASSERT_EQ(all.size(), 3);
  EXPECT_EQ(all[0]["setup"]["bag"].size(), 80);
  EXPECT_EQ(all[2]["legal"].size(), 7);

  const Outcome wrong = shell(serve + " --game conect4");
  EXPECT_EQ(wrong.status, 2);
  EXPECT_THAT(wrong.err, HasSubstr(R"(unknown game "conect4"; the nearest is "connect4")"));
}

TEST(ServeSearch, ReadsRequestsAsPeopleSaveThem) {
  const json policy = json::parse(R"({"type":"policy","id":2,)" + empty_grid + "}");
  const auto clean = replies(shell(serve_connect4, init + "\n" + policy.dump() + "\n"));
  ASSERT_EQ(clean.at(1)["type"], "result");
  EXPECT_EQ(replies(shell(serve_connect4, "\xef\xbb\xbf" + init + "\r\n \r\n" + policy.dump(2))),
            clean);
}

TEST(ServeSearch, ABadLineCostsNoOther) {
  const std::string huge = R"({"id":5,"x":")" + std::string(2 << 20, 'x') + "\"}\n";
  const auto all = replies(shell(serve, "hello\n{\"id\":4,\"type\":\n" + huge + init));
  ASSERT_EQ(all.size(), 4);
  EXPECT_EQ(all[0]["id"], nullptr);
  EXPECT_EQ(all[1]["id"], nullptr);
  EXPECT_EQ(all[2]["id"], 5);
  EXPECT_THAT(all[2]["message"].get<std::string>(), HasSubstr("longer than"));
  EXPECT_EQ(all[3]["type"], "ready");
}

TEST(ServeSearch, AnswersMoreThanItReadsAhead) {
  const Outcome outcome =
      shell(R"(yes '{"type":"coach"}' | head -n 100000 | )" + serve + " | uniq -c");
  EXPECT_THAT(outcome.out, HasSubstr(R"(100000 {"type":"result","id":null,"coach":false})"));
}

TEST(ServeSearch, HearsACancelDuringASearchAndSparesTheNext) {
  const std::string next = R"({"type":"search","id":3,"maxSims":600,"seed":1,)" + empty_grid + "}";
  const std::string page = "cat; until grep -q progress out; do sleep 0.01; done; echo '" +
                           (R"({"type":"cancel"})" + ("\n" + next)) + "'";
  const auto all =
      replies(shell("(" + page + ") | " + serve_connect4, init + "\n" + endless + "\n"));
  ASSERT_EQ(all.size(), 3);
  EXPECT_GT(all[1]["search"]["sims"], 0);
  EXPECT_EQ(all[2]["search"]["sims"], 600);
}

TEST(ServeSearch, EndsWhenItsOutputClosesThoughItsInputIsOpen) {
  const Outcome outcome = shell("trap '' PIPE; mkfifo pipe; exec 3<>pipe; cat >&3; (" +
                                    serve_connect4 + " <pipe; echo status $? >&2) | head -n 2",
                                init + "\n" + endless + "\n");
  EXPECT_THAT(outcome.err, HasSubstr("cannot write to standard output: Broken pipe\nstatus 1"));
}

TEST(ServeSearch, NeedsOnnxRuntimeOnlyForANet) {
  const tiny_onnx::Model net{.shape = {tiny_onnx::any, 2, 6, 7},
                             .outputs = {{"policy", std::vector<float>(7)}, {"value", {0}}}};
  const std::string page = R"(cat >net; printf '%s\n' '{"type":"init","modelUrl":"net"}' ')" + init;
  EXPECT_EQ(replies(shell(page + "' | " + serve_connect4, net.bytes())).at(0)["backend"], "cpu");
  const auto without =
      replies(shell(page + "' | OFFSTAGE_ONNXRUNTIME=./lost.so " + serve_connect4, net.bytes()));
  EXPECT_THAT(without.at(0).value("message", ""), HasSubstr("cannot load ONNX Runtime: ./lost.so"));
  EXPECT_EQ(without.at(1)["backend"], "builtin");
}

}  // namespace
}  // namespace offstage::cli::testing
