#include <gtest/gtest.h>

#include "offstage/games/azul_apply.hpp"
#include "offstage/task.hpp"
#include "shared_data.hpp"

namespace offstage::games {
namespace {

using nlohmann::json;
using Floats = std::vector<float>;

void expect_move(const json& move) {
  AzulApply::Request request{.setup = move["setup"], .action = move["action"]};
  if (!move["shuffle"].is_null()) request.shuffle = move["shuffle"].get<std::vector<int>>();
  const auto response = run_inline<AzulApply>(request);
  ASSERT_TRUE(response) << response.error().message;
  ASSERT_EQ(response->legal, move["legal"].get<std::vector<int>>());
  ASSERT_EQ(Floats(response->encoding.begin(), response->encoding.end()),
            move["encoding"].get<Floats>());
  ASSERT_EQ(response->text, move["text"].get<std::string>());
  ASSERT_EQ(json(response->after), move["after"]);
}

void expect_ending(const json& game) {
  const auto over = Azul::from_setup(game["moves"].back()["after"]);
  ASSERT_TRUE(over) << over.error().message;
  Floats encoding(182);
  Azul::encode(*over, encoding);
  EXPECT_EQ(encoding, game["final_encoding"].get<Floats>());
  EXPECT_EQ(Azul::outcome(*over, 0), game["outcome"].get<float>());
  EXPECT_EQ(Azul::outcome(*over, 1), -game["outcome"].get<float>());
  EXPECT_EQ(Azul::lead(*over, 1), game["scores"][1].get<int>() - game["scores"][0].get<int>());
}

TEST(AzulOracle, EveryRecordedMoveAndEndingMatchesExactly) {
  const auto path = search::shared_data_path("azul/games.jsonl.gz");
  if (!exists(path)) GTEST_SKIP() << "no " << path;
  int moves = 0;
  for (const json& game : search::read_json_lines(path)) {
    for (const json& move : game["moves"]) {
      ASSERT_NO_FATAL_FAILURE(expect_move(move)) << "game " << game["game"] << ", move " << moves;
      ++moves;
    }
    expect_ending(game);
  }
  EXPECT_EQ(moves, 1855);
}

}  // namespace
}  // namespace offstage::games
