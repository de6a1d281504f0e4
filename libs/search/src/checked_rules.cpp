#include "checked_rules.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

namespace offstage::search::detail {
namespace {

[[noreturn]] void refuse(const Rules& rules, const std::string& gave, int least, int most) {
  throw std::out_of_range("the game " + std::string(rules.name) + " gave " + gave +
                          ", where it must be from " + std::to_string(least) + " to " +
                          std::to_string(most));
}

}  // namespace

void list_moves(const Position& position, std::vector<Action>& legal) {
  const Rules& rules = position.rules();
  legal.clear();
  rules.legal(position.state(), legal);
  if (legal.empty()) return;

  const auto actions = static_cast<unsigned>(rules.actions);
  unsigned highest = 0;
  for (const Action action : legal) highest = std::max(highest, static_cast<unsigned>(action));
  if (highest >= actions) {
    refuse(rules, std::to_string(static_cast<Action>(highest)) + " as a legal move", 0,
           rules.actions - 1);
  }
  if (legal.size() > actions) {
    refuse(rules, std::to_string(legal.size()) + " as the number of legal moves", 0, rules.actions);
  }
  if (const int mover = position.mover(); mover < 0 || mover >= rules.players) {
    refuse(rules, std::to_string(mover) + " as the mover", 0, rules.players - 1);
  }
}

float checked_outcome(const Position& position, int player) {
  const float outcome = position.outcome(player);
  if (std::abs(outcome) <= 1) return outcome;
  refuse(position.rules(), std::to_string(outcome) + " as an outcome", -1, 1);
}

}  // namespace offstage::search::detail
