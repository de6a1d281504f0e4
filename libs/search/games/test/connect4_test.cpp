#include "offstage/games/connect4.hpp"

#include <gmock/gmock.h>

#include "playing.hpp"

namespace offstage::games {
namespace {

using Grid = ConnectFour::Setup;

/// From the top down, as far as there are stones.
Grid grid(std::vector<std::string> rows) {
  rows.insert(rows.begin(), 6 - rows.size(), ".......");
  Grid setup;
  std::ranges::copy(rows, setup.grid.begin());
  return setup;
}

bool has_four(const Grid& setup, char mark) {
  for (int start = 0; start < 42; ++start) {
    for (const auto& [down, right] : {std::pair(0, 1), {1, 0}, {1, 1}, {1, -1}}) {
      int run = 0;
      for (int row = start / 7, column = start % 7;
           row < 6 && column >= 0 && column < 7 && setup.grid[row][column] == mark;
           row += down, column += right) {
        ++run;
      }
      if (run >= 4) return true;
    }
  }
  return false;
}

TEST(ConnectFourGames, GoAsTheyDoOnAGridOfLetters) {
  Random random(1);
  for (int game = 0; game < 300; ++game) {
    ConnectFour::State state = ConnectFour::start(random);
    Grid letters = grid({});
    for (int ply = 0;; ++ply) {
      ASSERT_EQ(ConnectFour::to_setup(state), letters);
      ASSERT_EQ(ConnectFour::from_setup(letters).value(), state);
      ASSERT_EQ(ConnectFour::mover(state), ply % 2);
      const float outcome = has_four(letters, 'x') ? 1.0F : has_four(letters, 'o') ? -1.0F : 0.0F;
      std::vector<Action> open;
      for (int column = 0; column < 7 && outcome == 0; ++column) {
        if (letters.grid[0][column] == '.') open.push_back(column);
      }
      ASSERT_EQ(legal_in<ConnectFour>(state), open);
      if (open.empty()) {
        ASSERT_EQ(ConnectFour::outcome(state, 0), outcome);
        ASSERT_EQ(ConnectFour::outcome(state, 1), -outcome);
        break;
      }
      const Action column = any_move<ConnectFour>(state, random);
      ConnectFour::apply(state, column, random);
      int row = 5;
      while (letters.grid[row][column] != '.') --row;
      letters.grid[row][column] = "xo"[ply % 2];
    }
  }
}

TEST(ConnectFourGames, AFullGridWithNoFourIsADraw) {
  const auto full = ConnectFour::from_setup(
      grid({"xxooxxo", "ooxxoox", "xxooxxo", "ooxxoox", "xxooxxo", "ooxxoox"}));
  EXPECT_THAT(legal_in<ConnectFour>(full.value()), testing::IsEmpty());
  EXPECT_EQ(ConnectFour::outcome(*full, 0), 0);
}

TEST(ConnectFourSetup, EachRefusalSaysWhere) {
  for (const auto& [setup, fault] : std::vector<std::pair<Grid, const char*>>{
           {{}, "grid[5] must be 7 characters"},
           {grid({"x.......", "xo....."}), "grid[4] must be 7 characters"},
           {grid({"X......"}), R"(each "x", "o" or ".")"},
           {grid({"..o....", "x......"}), "grid[4][2] is a stone with nothing under it"},
           {grid({"o......"}), "grid has 0 x and 1 o"},
           {grid({"xx....."}), "grid has 2 x and 0 o"},
           {grid({"ooo....", "xxxx..o"}), "after four in a row"},
           {grid({"x......", "oooo...", "xxxx..o"}), "after four in a row"},
           {grid({"ooxo...", "xxxx..o"}), "after four in a row"}}) {
    EXPECT_THAT(fault_of<ConnectFour>(setup), testing::HasSubstr(fault));
  }
}

TEST(ConnectFourEncoding, HasTheMoversPlaneFirst) {
  std::vector<float> expected(84);
  expected[4 * 7 + 2] = expected[42 + 5 * 7 + 2] = expected[42 + 5 * 7 + 6] = 1;
  std::vector<float> encoding(84);
  ConnectFour::encode(ConnectFour::from_setup(grid({"..o....", "..x...x"})).value(), encoding);
  EXPECT_EQ(encoding, expected);
}

TEST(ConnectFourEvaluator, WinsOrElseBlocksAndSearchSeesADoubleThreat) {
  BuiltinPlayer<ConnectFour> player;
  const auto state = [](const Grid& setup) { return ConnectFour::from_setup(setup).value(); };
  const search::Hunch win = player.policy(state(grid({"x.....o", "x.....o", "x.....o"})));
  EXPECT_EQ(std::pair(win.action, win.value), std::pair(0, 1.0F));
  EXPECT_EQ(player.policy(state(grid({"x......", "x.....o", "x.....o"}))).action, 0);
  const search::Choice fork = player.search(state(grid({".oo....", ".xx...."})), 2'000);
  EXPECT_EQ(std::pair(fork.action, fork.value), std::pair(3, 1.0F));
}

}  // namespace
}  // namespace offstage::games
