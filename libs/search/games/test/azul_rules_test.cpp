// Positions whose results were worked out from the rule book, and what holds in any game.

#include <gmock/gmock.h>

#include "offstage/games/azul_apply.hpp"
#include "offstage/task.hpp"
#include "playing.hpp"

namespace offstage::games {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Layout = Azul::Setup;
using Order = std::vector<int>;

constexpr int blue = 0, yellow = 1, red = 2, black = 3, teal = 4;
constexpr int centre = 5, floor_line = 5;

constexpr Action take(int source, int colour, int row) { return 30 * source + 6 * colour + row; }

Result<AzulApply::Response> played(const Layout& setup, Action action,
                                   std::optional<Order> shuffle = {}) {
  return run_inline<AzulApply>({setup, action, std::move(shuffle)});
}

/// One blue tile is left in the round, and the bag holds one deal.
Layout last_tile() {
  Layout setup{.factories = {{{1, 0, 0, 0, 0}}}};
  for (int colour = 0; colour < 5; ++colour) setup.bag.insert(setup.bag.end(), 4, colour);
  return setup;
}
constexpr Action to_first_row = take(0, blue, 0);
constexpr Action to_floor = take(0, blue, floor_line);

void tile(Layout& setup, int player, std::initializer_list<int> places) {
  for (const int place : places) setup.walls[player][place] = 1;
}

TEST(AzulMove, TakesAColourAndPushesTheRestToTheCentre) {
  const auto move = played({.factories = {{{}, {0, 1, 3, 0, 0}}}}, take(1, red, 1)).value();
  EXPECT_EQ(move.text, "took 3 red from factory 2 → row 2 (1 to the floor)");
  Layout expected{.center = {0, 1, 0, 0, 0}, .floor = {{{0, 0, 1, 0, 0}}}, .current_player = 1};
  expected.pl_color[0][1] = red;
  expected.pl_count[0][1] = 2;
  EXPECT_EQ(move.after, expected);
}

TEST(AzulMove, ARowMustHaveRoomAndNoOtherColourAndLackItOnTheWall) {
  Layout setup = last_tile();
  setup.pl_color[0] = {blue, red, -1, blue, -1};
  setup.pl_count[0] = {1, 1, 0, 2, 0};
  tile(setup, 0, {12});
  EXPECT_THAT(played(setup, to_floor)->legal, ElementsAre(3, 4, 5));
}

TEST(AzulMove, TheMarkerTakesItsFloorSlotFirstAndEvictsNothing) {
  Layout setup{.center = {3, 1, 0, 0, 0}, .floor = {{{0, 0, 0, 0, 5}}}};
  const auto move = played(setup, take(centre, blue, floor_line)).value();
  EXPECT_EQ(move.text, "took 3 blue from the center → the floor line + first-player marker");
  EXPECT_THAT(move.after.floor[0], ElementsAre(1, 0, 0, 0, 5));
  EXPECT_EQ(move.after.lid[blue], 2);
  EXPECT_FALSE(move.after.marker_in_center);

  setup.floor[0][teal] = 7;
  const Layout full = played(setup, take(centre, blue, floor_line))->after;
  EXPECT_THAT(full.floor[0], ElementsAre(0, 0, 0, 0, 7));
  EXPECT_THAT(full.floor_marker, ElementsAre(true, false));
}

TEST(AzulRound, ATileScoresItsRunsWithThoseJustPlaced) {
  Layout setup = last_tile();
  setup.pl_color[0] = {-1, teal, red, -1, -1};
  setup.pl_count[0] = {0, 2, 1, 0, 0};
  tile(setup, 0, {1, 2, 6, 10});
  setup.pl_color[1][4] = black;
  setup.pl_count[1][4] = 5;
  const Layout after = played(setup, to_first_row)->after;
  // Blue makes 3 across. Teal, below it, makes 2 across and 3 down. Black stands alone.
  EXPECT_THAT(after.scores, ElementsAre(3 + 2 + 3, 1));
  EXPECT_THAT(after.lid, ElementsAre(0, 0, 0, 4, 1));
  EXPECT_THAT(after.pl_count[0], ElementsAre(0, 0, 1, 0, 0));
  EXPECT_EQ(after.walls[1][22], 1);
}

TEST(AzulRound, TheFloorCostsMoreWithEachTileButNeverGoesBelowZero) {
  const std::array with_a_tile{21, 20, 19, 17, 15, 13, 10, 7};
  const std::array left{10, 9, 8, 6, 4, 2, 0, 0};
  for (int tiles = 0; tiles <= 7; ++tiles) {
    Layout setup = last_tile();
    setup.floor[1][red] = setup.floor[0][red] = tiles;
    setup.scores = {20, 10};
    const Layout after = played(setup, to_first_row)->after;
    EXPECT_EQ(after.scores[0], with_a_tile[tiles]);
    EXPECT_EQ(after.scores[1], left[tiles]);
    EXPECT_EQ(after.lid[red], 2 * tiles);
  }
}

TEST(AzulRound, TheMarkersHolderStartsTheNextOrElseWhoeverDidNotEndThis) {
  Layout setup = last_tile();
  EXPECT_EQ(played(setup, to_floor)->after.current_player, 1);
  EXPECT_EQ(played(setup, to_floor)->after.first_player, 1);
  setup.marker_in_center = false;
  setup.floor_marker[0] = true;
  const Layout again = played(setup, to_floor)->after;
  EXPECT_EQ(again.current_player, 0);
  EXPECT_EQ(again.round_index, 1);
  EXPECT_TRUE(again.marker_in_center);
}

TEST(AzulDeal, DrawsFromTheEndAndLeavesTheLidUntilATileIsNeeded) {
  const Layout after = played(last_tile(), to_floor)->after;
  EXPECT_THAT(after.factories[0], ElementsAre(0, 0, 0, 0, 4));
  EXPECT_THAT(after.factories[4], ElementsAre(4, 0, 0, 0, 0));
  EXPECT_EQ(after.lid[blue], 1);
}

TEST(AzulDeal, GoesOnWithTheShuffledLidAndStopsShortWhenThatEnds) {
  Layout setup = last_tile();
  setup.bag = {red, red};
  setup.lid = {0, 2, 0, 0, 1};
  const Layout after = played(setup, to_floor, Order{yellow, blue, teal, yellow})->after;
  EXPECT_THAT(after.factories[0], ElementsAre(0, 1, 2, 0, 1));
  EXPECT_THAT(after.factories[1], ElementsAre(1, 1, 0, 0, 0));
  EXPECT_THAT(after.factories[2], testing::Each(0));
  EXPECT_FALSE(after.is_terminal);

  EXPECT_THAT(played(setup, to_floor).error().message,
              HasSubstr("shuffle is missing: this move pours the lid into the bag, with 1 blue"));
  EXPECT_THAT(played(setup, to_floor, Order{1, 0, 4, 9}).error().message, HasSubstr("wrong tiles"));
  EXPECT_THAT(played(last_tile(), to_floor, Order{0}).error().message, HasSubstr("does not pour"));
}

TEST(AzulEnd, ComesWithAFullRowAndBringsTheBonuses) {
  Layout setup = last_tile();
  tile(setup, 0, {1, 2, 3, 4, 5, 10, 15, 20, 6, 12, 18, 24});
  const Layout after = played(setup, to_first_row)->after;
  EXPECT_EQ(after.scores[0], 5 + 5 + 2 + 7 + 10);
  EXPECT_TRUE(after.is_terminal && !after.exhausted);
  EXPECT_EQ(after.round_index, 0);
  EXPECT_EQ(after.bag, setup.bag);
}

TEST(AzulEnd, ComesWhenNothingCanBeDealt) {
  const Layout after = played({.factories = {{{1}}}}, to_first_row)->after;
  EXPECT_TRUE(after.is_terminal && after.exhausted);
}

TEST(AzulEnd, FullRowsBreakATie) {
  Layout over{.scores = {30, 30}, .is_terminal = true};
  EXPECT_EQ(Azul::outcome(*Azul::from_setup(over), 1), 0);
  tile(over, 1, {5, 6, 7, 8, 9});
  EXPECT_EQ(Azul::outcome(*Azul::from_setup(over), 1), 1);
  over.scores[0] = 31;
  EXPECT_EQ(Azul::outcome(*Azul::from_setup(over), 1), -1);
}

TEST(AzulApplyTask, SaysWhyAMoveIsNotLegal) {
  Layout setup = last_tile();
  tile(setup, 0, {0});
  for (const auto& [action, why] : {std::pair(-1, "ids are from 0 to 179"),
                                    {180, "ids are from 0 to 179"},
                                    {take(0, red, 0), "factory 1 has no red tile"},
                                    {take(centre, blue, 0), "the center has no blue tile"},
                                    {to_first_row, "row 1 cannot take blue"}}) {
    const Error error = played(setup, action).error();
    EXPECT_EQ(error.code, ErrorCode::bad_payload);
    EXPECT_THAT(error.message, HasSubstr(why));
  }
  setup.is_terminal = true;
  EXPECT_THAT(played(setup, to_floor).error().message, HasSubstr("the game is over"));
  EXPECT_THAT(played({}, 0).error().message, testing::StartsWith("bad setup: "));
}

TEST(AzulEncoding, IsFromTheMoversSide) {
  Layout setup{.bag = {red, red, teal},
               .lid = {0, 4},
               .factories = {{{}, {}, {0, 0, 0, 3, 0}}},
               .center = {2},
               .marker_in_center = false,
               .floor = {{{}, {0, 2}}},
               .floor_marker = {true, false},
               .scores = {150, 7},
               .current_player = 1,
               .first_player = 1,
               .round_index = 12};
  tile(setup, 0, {0, 1, 2, 3, 4});
  tile(setup, 1, {7});
  setup.pl_color[1][3] = red;
  setup.pl_count[1][3] = 3;
  std::vector<float> expected(182);
  for (const int one : {7, 25, 26, 27, 28, 29, 70, 123, 153, 174, 175}) expected[one] = 1;
  for (const auto& [index, value] : std::vector<std::pair<int, double>>{{73, 0.75},
                                                                        {111, 2. / 7},
                                                                        {115, 2. / 7},
                                                                        {122, 1. / 7},
                                                                        {124, 0.07},
                                                                        {125, 1.5},
                                                                        {139, 0.75},
                                                                        {156, 0.2},
                                                                        {161, 0.1},
                                                                        {165, 0.1},
                                                                        {167, 0.05},
                                                                        {169, 0.2},
                                                                        {173, 0.25},
                                                                        {179, 0.2}}) {
    expected[index] = static_cast<float>(value);
  }
  std::vector<float> encoding(182);
  Azul::encode(Azul::from_setup(setup).value(), encoding);
  EXPECT_EQ(encoding, expected);
}

int tiles_of(const Layout& setup, int colour) {
  int count = setup.lid[colour] + setup.center[colour];
  count += static_cast<int>(std::ranges::count(setup.bag, colour));
  for (int row = 0; row < 5; ++row) count += setup.factories[row][colour];
  for (int player = 0; player < 2; ++player) {
    count += setup.floor[player][colour];
    for (int row = 0; row < 5; ++row) {
      count += setup.walls[player][5 * row + (row + colour) % 5];
      count += setup.pl_color[player][row] == colour ? setup.pl_count[player][row] : 0;
    }
  }
  return count;
}

std::vector<Action> moves_by_the_book(const Layout& setup) {
  std::vector<Action> moves;
  const int me = setup.current_player;
  for (Action id = 0; id < Azul::actions && !setup.is_terminal; ++id) {
    const int source = id / 30, colour = id / 6 % 5, row = id % 6;
    if ((source == centre ? setup.center : setup.factories[source])[colour] == 0) continue;
    if (row == floor_line ||
        (setup.pl_count[me][row] <= row && setup.walls[me][5 * row + (row + colour) % 5] == 0 &&
         (setup.pl_color[me][row] == -1 || setup.pl_color[me][row] == colour))) {
      moves.push_back(id);
    }
  }
  return moves;
}

TEST(AzulGames, KeepEveryTileAndPassThroughSetupsThatGiveThemBack) {
  Random random(1);
  for (int game = 0; game < 60; ++game) {
    for (Azul::State state = Azul::start(random);;) {
      const Layout setup = Azul::to_setup(state);
      for (int colour = 0; colour < 5; ++colour) ASSERT_EQ(tiles_of(setup, colour), 20);
      ASSERT_EQ(fault_of<Azul>(setup), "");
      ASSERT_EQ(*Azul::from_setup(setup), state);
      ASSERT_EQ(legal_in<Azul>(state), moves_by_the_book(setup));
      if (setup.is_terminal) break;
      const Random before(random.bits());
      const Action action = any_move<Azul>(state, random);
      Random chance = before;
      Azul::apply(state, action, chance);
      const bool has_dealt = Azul::to_setup(state).round_index > setup.round_index;
      if (has_dealt) continue;
      ASSERT_EQ(chance, before) << "only a deal is a chance move";
      ASSERT_EQ(played(setup, action)->after, Azul::to_setup(state));
    }
  }
}

TEST(AzulGames, DealEachTileOfTheBagWithEqualChance) {
  Layout setup = last_tile();
  setup.bag.insert(setup.bag.end(), 16, red);
  constexpr int deals = 4'000;
  Random random(2);
  std::array<std::array<int, 5>, 5> dealt{};
  for (int deal = 0; deal < deals; ++deal) {
    Azul::State state = *Azul::from_setup(setup);
    Azul::apply(state, to_floor, random);
    const Layout after = Azul::to_setup(state);
    for (int k = 0; k < 25; ++k) dealt[k / 5][k % 5] += after.factories[k / 5][k % 5];
  }
  for (int k = 0; k < 25; ++k) {
    const double share = (k % 5 == red ? 20 : 4) / 36.0;
    EXPECT_NEAR(dealt[k / 5][k % 5] / (4.0 * deals), share, 0.015) << k;
  }
}

}  // namespace
}  // namespace offstage::games
