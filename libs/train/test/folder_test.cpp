#include "folder.hpp"

#include <gmock/gmock.h>

#include "encoding.hpp"
#include "jobs.hpp"
#include "learning_schedule.hpp"
#include "offstage/games/azul.hpp"
#include "offstage/games/connect4.hpp"
#include "refusal.hpp"
#include "report.hpp"
#include "support/files.hpp"
#include "tiny_games.hpp"

namespace offstage::train::detail {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const Rules& nim = search::detail::rules_of<tiny::Nim>;

class RunFolder : public testing::Test {
 protected:
  auto is_refused_for(const std::string& cause) { return ThrowsMessage<Refusal>(HasSubstr(cause)); }
  auto opening(const Rules& rules = nim) {
    return [this, &rules] { const Folder folder(path, rules); };
  }

  const ::test::TemporaryFolder temporary;
  const fs::path path = temporary.path / "run";
};

TEST_F(RunFolder, OpensARunOfVersion1) {
  fs::create_directories(path);
  replace_file(path / "best.safetensors", {});
  replace_file(
      path / "run.json",
      {R"({"version":1,"game":"nim","encoding":3087597452,"rung_seconds":0.5,"seconds":61.5,"games":7,"samples":80,"taught":30,"sims":900,)"
       R"("drawn":1000,"plays_itself":true,"rungs":[0,120.5],)"
       R"("losses":[{"seconds":3,"policy":0.5,"value":0.25}],)"
       R"("ratings":[{"seconds":60,"elo":200,"low":150,"high":260,"became_best":true}]})"});
  const detail::Run run = Folder(path, nim).run;
  EXPECT_EQ(std::tuple(run.seconds, run.games, run.samples, run.sims, run.drawn, run.plays_itself),
            std::tuple(61.5, 7, 80, 900, 1'000, true));
  EXPECT_EQ(run.taught, 30);
  EXPECT_EQ(run.rungs[1], 120.5);
  EXPECT_EQ(run.losses.at(0).value, 0.25);
  EXPECT_EQ(best_rating(run)->high, 260);
}

TEST_F(RunFolder, RefusesWhatIsNotItsOwnAndChangesNothing) {
  fs::create_directories(path);
  replace_file(path / "best.onnx", {"mine"});
  EXPECT_THAT(opening(), is_refused_for("best.onnx\" would be replaced"));
  EXPECT_EQ(std::distance(fs::directory_iterator(path), {}), 1);

  for (const auto& [text, cause] : {std::pair(R"({"version":2})", "is of version 2"),
                                    std::pair(R"({"version":1,"ga)", "run.json\" is damaged")}) {
    replace_file(path / "run.json", {text});
    EXPECT_THAT(opening(), is_refused_for(cause));
    EXPECT_EQ(read_file(path / "run.json"), text);
  }
}

TEST_F(RunFolder, IsForOneGameAndOneRunAtATime) {
  {
    const Folder folder(path, nim);
    EXPECT_THAT(opening(), is_refused_for("another run is using"));
    Folder::write_net(folder.latest_net(), untrained_net<tiny::Guessing>());
    EXPECT_THAT([&] { folder.read_net(folder.latest_net()); },
                is_refused_for(R"(latest.safetensors": it is for the game "guessing")"));
  }
  EXPECT_THAT(opening(search::detail::rules_of<tiny::Guessing>),
              is_refused_for(R"(is a run of "nim", not of "guessing")"));
}

struct ShiftedNim : tiny::Nim {
  static void encode(const State& s, std::span<float> zeros) { zeros[s.stones - 1] = 1; }
};
struct BlankNim : tiny::Nim {
  static void encode(const State& /*s*/, std::span<float> /*zeros*/) {}
};

TEST_F(RunFolder, NoticesAnEncodeThatHasChangedOrShowsNothing) {
  Folder::write_net(Folder(path, nim).best_net(), untrained_net<tiny::Nim>());
  EXPECT_THAT(opening(search::detail::rules_of<ShiftedNim>),
              is_refused_for("`encode` have changed"));
  EXPECT_THAT(opening(search::detail::rules_of<BlankNim>), is_refused_for("every position alike"));
}

TEST_F(RunFolder, BeginsAnewIfNothingWasLearntButNotIfItsNetsAreLost) {
  Folder(path, nim).add_samples(std::vector<std::uint16_t>(24 + 3 + 2));
  {
    Folder folder(path, search::detail::rules_of<tiny::Guessing>);
    EXPECT_TRUE(fs::is_empty(path / "samples"));
    folder.run.drawn = 1;
    folder.save();
  }
  EXPECT_THAT(opening(search::detail::rules_of<tiny::Guessing>), is_refused_for("neither best"));
}

TEST_F(RunFolder, KeepsTheSamplesOfTheWindowAndOtherPeoplesFiles) {
  const std::vector<std::uint16_t> hundred(std::size_t{100} * (24 + 3 + 2));
  {
    Folder folder(path, nim);
    Folder::write_net(folder.best_net(), untrained_net<tiny::Nim>());
    for (int file = 0; file < 5; ++file) folder.add_samples(hundred);
    EXPECT_EQ(folder.untaken_samples(), 500);
    EXPECT_EQ(folder.take_samples(250).size(), 3);
    folder.add_samples(hundred);
    EXPECT_THAT(folder.take_samples(250), testing::ElementsAre(HasSubstr("000000006.npy")));
  }
  replace_file(path / "samples/000000007.npy.part", {"cut short"});
  replace_file(path / "samples/1 notes.npy", {"mine"});
  EXPECT_THAT(Folder(path, nim).take_samples(1), testing::ElementsAre(HasSubstr("000000006.npy")));
  EXPECT_EQ(std::distance(fs::directory_iterator(path / "samples"), {}), 2);
}

TEST_F(RunFolder, ThinsALongHistoryButKeepsItsEndsAndTheBest) {
  Folder folder(path, nim);
  for (int second = 0; second < 420; ++second) {
    folder.run.ratings.push_back(
        {.seconds = static_cast<double>(second), .became_best = second == 1});
    if (second >= 400) folder.save();
  }
  EXPECT_EQ(folder.run.ratings.size(), 400);
  EXPECT_EQ(folder.run.ratings.back().seconds, 419);
  EXPECT_EQ(best_rating(folder.run)->seconds, 1);
}

TEST(Encoding, OfOurGamesIsWhatStoredRunsHave) {
  EXPECT_EQ(hash_of_encoding(search::detail::rules_of<games::Azul>), 1441001756U);
  EXPECT_EQ(hash_of_encoding(search::detail::rules_of<games::ConnectFour>), 271279911U);
}

TEST(Window, IsHalfOfTheSamplesButSoonLeavesThoseOfTheGamesOwnEvaluator) {
  EXPECT_EQ(window_of({.samples = 4'000'000, .taught = 100'000}), 2'000'000);
  EXPECT_LE(window_of({.samples = 6'500'000, .taught = 6'000'000}), 500'000);
}

TEST(Report, KeepsAGamesNameAsText) {
  const std::string page = report_page({.game = "<script>&", .losses = {{1, 0, 0}}});
  EXPECT_THAT(page, HasSubstr("<h1>Training &#60;script>&#38;</h1>"));
  EXPECT_THAT(page, testing::Not(HasSubstr("nan")));
}

}  // namespace
}  // namespace offstage::train::detail
