#include <gmock/gmock.h>

#include <climits>
#include <cmath>

#include "offstage/games/azul.hpp"
#include "playing.hpp"

namespace offstage::games {
namespace {

using Layout = Azul::Setup;

TEST(AzulSetup, EachRefusalNamesItsField) {
  using Change = void (*)(Layout&);
  const std::vector<std::pair<Change, const char*>> cases{
      {[](Layout& s) { s.bag.resize(101); }, "bag holds 101 tiles"},
      {[](Layout& s) { s.bag = {0, 5}; }, "bag[1] must be from 0 to 4, not 5"},
      {[](Layout& s) { s.lid[2] = -1; }, "lid[2] must be from 0 to 20, not -1"},
      {[](Layout& s) { s.factories[3][1] = 256; }, "factories[3][1] must be from 0 to 4, not 256"},
      {[](Layout& s) { s.center[4] = 21; }, "center[4] must be from 0 to 20"},
      {[](Layout& s) { s.walls[1][24] = 2; }, "walls[1][24] must be from 0 to 1"},
      {[](Layout& s) { s.pl_color[0][1] = -2; }, "pl_color[0][1] must be from -1 to 4"},
      {[](Layout& s) { s.pl_count[1][4] = 6; }, "pl_count[1][4] must be from 0 to 5"},
      {[](Layout& s) { s.pl_count[1][1] = 3; }, "pl_count[1][1] must be from 0 to 2"},
      {[](Layout& s) { s.floor[0][0] = 8; }, "floor[0][0] must be from 0 to 7"},
      {[](Layout& s) { s.scores[1] = -1; }, "scores[1] must be from 0 to 10000"},
      {[](Layout& s) { s.current_player = 2; }, "current_player must be from 0 to 1"},
      {[](Layout& s) { s.first_player = -1; }, "first_player must be from 0 to 1"},
      {[](Layout& s) { s.round_index = INT_MAX; }, "round_index must be from 0 to 1000000000"},
      {[](Layout& s) { s.factories[2] = {1, 1, 1, 1, 1}; }, "factories[2] holds 5 tiles"},
      {[](Layout& s) { s.floor[1] = {4, 4}; }, "floor[1] holds 8 tiles"},
      {[](Layout& s) { s.pl_color[0][2] = 1; }, "pl_color[0][2] is 1 and pl_count[0][2] is 0"},
      {[](Layout& s) { s.pl_count[1][2] = 1; }, "pl_color[1][2] is -1 and pl_count[1][2] is 1"},
      {[](Layout& s) { s.pl_count[1][1] = s.pl_color[1][1] = s.walls[1][7] = 1; },
       "pl_color[1][1] is yellow, which that row of walls[1] already has"},
      {[](Layout& s) { s.marker_in_center = false; }, "the marker in 0 places"},
      {[](Layout& s) { s.floor_marker[1] = true; }, "the marker in 2 places"},
      {[](Layout& s) { s.lid[0] = 20; }, "hold 21 blue tiles"},
      {[](Layout& s) { s.exhausted = true; }, "exhausted is true, but is_terminal is not"},
      {[](Layout& s) { s.center = {}; }, "factories and center are empty"},
  };
  const Layout sound{.center = {1}};
  EXPECT_EQ(fault_of<Azul>(sound), "");
  for (const auto& [change, fault] : cases) {
    Layout setup = sound;
    change(setup);
    EXPECT_THAT(fault_of<Azul>(setup), testing::HasSubstr(fault));
  }
}

TEST(AzulSetup, IsStalledFromRoundSixteen) {
  Random random(1);
  Layout setup = Azul::to_setup(Azul::start(random));
  for (setup.round_index = 15; setup.round_index <= 16; ++setup.round_index) {
    EXPECT_EQ(Azul::stalled(Azul::from_setup(setup).value()), setup.round_index == 16);
  }
}

TEST(AzulSetup, TheOrderOfTheBagIsForgotten) {
  Random random(1);
  const Azul::State state = Azul::start(random);
  Layout setup = Azul::to_setup(state);
  random.shuffle(setup.bag);
  EXPECT_EQ(Azul::from_setup(setup).value(), state);
}

std::vector<int*> numbers_of(Layout& setup) {
  std::vector<int*> numbers{&setup.current_player, &setup.first_player, &setup.round_index};
  const auto add = [&](auto& list) {
    for (int& number : list) numbers.push_back(&number);
  };
  add(setup.lid);
  add(setup.center);
  add(setup.scores);
  for (auto& wall : setup.walls) add(wall);
  for (auto& factory : setup.factories) add(factory);
  for (auto* both : {&setup.pl_color, &setup.pl_count, &setup.floor}) {
    for (auto& list : *both) add(list);
  }
  return numbers;
}

TEST(AzulSetup, OneThatIsDamagedIsRefusedOrElsePlaysSoundly) {
  constexpr std::array values{INT_MIN, -1, 0, 0, 1, 1, 1, 2, 3, 4, 5, 7, 20, 257, INT_MAX};
  Random random(2);
  BuiltinPlayer<Azul> player;
  int accepted = 0;
  Azul::State source = Azul::start(random);
  for (int trial = 0; trial < 2'000; ++trial) {
    Azul::apply(source, any_move<Azul>(source, random), random);
    if (legal_in<Azul>(source).empty()) source = Azul::start(random);
    Layout setup = Azul::to_setup(source);
    setup.bag.resize(setup.bag.size() / (1 + random.below(8)));
    std::vector<int*> numbers = numbers_of(setup);
    random.shuffle(numbers);
    for (int k = random.below(3); k >= 0; --k) *numbers[k] = values[random.below(values.size())];
    auto state = Azul::from_setup(setup);
    if (!state) continue;
    ++accepted;
    ASSERT_EQ(Azul::to_setup(*state), setup);
    for (int move = 0; move < 8 && !legal_in<Azul>(*state).empty(); ++move) {
      ASSERT_LT(std::abs(player.policy(*state).value), 1);
      ASSERT_THAT(Azul::board(*state), testing::HasSubstr("Player 2, score"));
      Azul::apply(*state, any_move<Azul>(*state, random), random);
      ASSERT_EQ(fault_of<Azul>(Azul::to_setup(*state)), "");
    }
  }
  EXPECT_THAT(accepted, testing::AllOf(testing::Gt(200), testing::Lt(1'800)));
}

}  // namespace
}  // namespace offstage::games
