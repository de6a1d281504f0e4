#include <gmock/gmock.h>

#include "shared_data.hpp"
#include "shell.hpp"

namespace offstage::cli::testing {
namespace {

using nlohmann::json;
using Floats = std::vector<float>;

const std::string run = word(OFFSTAGE_COMMAND) + " run azul.apply";

TEST(AzulApplyCommand, GivesEveryRecordedMoveExactly) {
  const auto path = search::shared_data_path("azul/games.jsonl.gz");
  if (!exists(path)) GTEST_SKIP() << "no " << path;
  std::vector<json> moves;
  std::string requests;
  for (json& game : search::read_json_lines(path)) {
    for (json& move : game["moves"]) {
      json request;
      for (const char* field : {"setup", "action", "shuffle"}) request[field] = move[field];
      requests += request.dump() + "\n";
      moves.push_back(std::move(move));
    }
  }
  ASSERT_EQ(moves.size(), 1855);

  const Outcome outcome = shell(run + " --port process --workers 2", requests);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  std::istringstream answers(outcome.out);
  for (const json& move : moves) {
    json answer;
    answers >> answer;
    for (const char* field : {"legal", "text", "after"}) ASSERT_EQ(answer[field], move[field]);
    ASSERT_EQ(answer["encoding"].get<Floats>(), move["encoding"].get<Floats>());
  }
}

TEST(AzulApplyCommand, ABadLineGetsItsErrorAndCostsNoOther) {
  const json good{{"setup", games::Azul::Setup{.center = {2, 1}}}, {"action", 151}};
  json out_of_range = good;
  out_of_range["setup"]["lid"][1] = 21;
  json cut_short = good;
  cut_short["setup"]["walls"][0].erase(0);
  const Outcome outcome =
      shell(run, out_of_range.dump() + "\n" + cut_short.dump() + "\n" + good.dump());
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, ::testing::ContainsRegex(
                               "bad setup: lid\\[1\\] must be from 0 to 20.*\n"
                               ".*bad_payload.*setup.walls\\[0\\].*\n"
                               ".*took 2 blue from the center → row 2 \\+ first-player marker"));
}

}  // namespace
}  // namespace offstage::cli::testing
