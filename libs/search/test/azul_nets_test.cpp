// ludometer's nets, against what its own worker answered.
#include "protocol_client.hpp"
#include "shared_data.hpp"

namespace offstage::search::detail {
namespace {

using games::Azul;

struct AzulNets : ::testing::TestWithParam<std::string> {
  std::filesystem::path folder = shared_data_path("azul/nets/" + GetParam());
  std::vector<Json> positions;

  void SetUp() override {
    if (!exists(folder)) GTEST_SKIP() << "no data at " << folder;
    positions = read_json_lines(shared_data_path("azul/net_positions.jsonl.gz"));
  }

  std::vector<Json> expected() const {
    if (exists(folder / "expected.jsonl")) return read_json_lines(folder / "expected.jsonl");
    std::vector<Json> answers;
    for (const Json& position : positions) {
      answers.push_back(position["nets"].at(GetParam()));
      answers.back()["id"] = position["id"];
    }
    return answers;
  }
};

TEST_P(AzulNets, GiveTheRecordedPriorsValuesAndMargins) {
  Session session;
  Listener listener;
  const auto ready = finish(session.init(rules_of<Azul>, {folder / "model.onnx"}, listener));
  ASSERT_TRUE(ready) << ready.error().message;
  const std::vector<Json> answers = expected();
  ASSERT_GE(answers.size(), 40);
  for (const Json& answer : answers) {
    SCOPED_TRACE(answer["id"].dump());
    const Json& position = positions.at(answer["id"]);
    const auto setup = position["setup"].get<Azul::Setup>();
    const Hunch hunch =
        finish(session.policy(Position::from_setup(rules_of<Azul>, &setup).value())).value();
    ASSERT_EQ(hunch.moves.size(), answer["priors"].size());
    for (std::size_t i = 0; i < hunch.moves.size(); ++i) {
      EXPECT_EQ(hunch.moves[i].action, position["legal"][i]);
      EXPECT_NEAR(hunch.moves[i].prior, answer["priors"][i].get<float>(), 1e-4);
    }
    EXPECT_NEAR(hunch.value, answer["value"].get<float>(), 1e-4);
    EXPECT_EQ(hunch.margin.has_value(), answer.contains("margin"));
    EXPECT_NEAR(hunch.margin.value_or(0), answer.value("margin", 0.0), 1e-4);
    EXPECT_EQ(hunch.action, answer.value("best", hunch.action));
  }
}

TEST_P(AzulNets, SearchTheSameWhateverTheBagsOrder) {
  Client client({&rules_of<Azul>});
  client.ask("init", {{"modelUrl", folder / "model.onnx"}});
  const auto analysis = [&](const Json& setup, int seed) {
    const Json request = {{"setup", setup}, {"maxSims", 300}, {"seed", seed}};
    return client.ask("analyze", request)["analysis"]["children"];
  };
  // Only near a round's end does a short search reach the next deal.
  int tried = 0;
  Random random(1);
  for (const Json& position : positions) {
    Json setup = position["setup"];
    const std::size_t legal = position["legal"].size();
    if (legal < 2 || legal > 6 || setup["bag"].size() < 40 || ++tried > 3) continue;
    const Json before = analysis(setup, 1);
    random.shuffle(setup["bag"]);
    EXPECT_EQ(analysis(setup, 1), before);
    EXPECT_NE(analysis(setup, 2), before);
  }
  EXPECT_GE(tried, 3);
}

INSTANTIATE_TEST_SUITE_P(Each, AzulNets,
                         ::testing::Values("charcoal", "brick", "attention-untrained"));

}  // namespace
}  // namespace offstage::search::detail
