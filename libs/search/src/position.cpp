#include "offstage/search/detail/position.hpp"
#include "offstage/detail/text.hpp"

#include <algorithm>

namespace offstage::search::detail {

Result<const Rules*> find_game(std::span<const Rules* const> games, std::string_view name) {
  std::vector<std::string_view> names;
  for (const Rules* rules : games) {
    if (rules->name == name) return rules;
    names.push_back(rules->name);
  }
  return failure(ErrorCode::bad_payload, offstage::detail::unknown_name("game", name, names));
}

Position Position::start(const Rules& rules, Random& random) {
  Position position(rules);
  rules.start(position.state(), random);
  return position;
}

Result<Position> Position::from_setup(const Rules& rules, const void* setup) {
  Position position(rules);
  if (const auto read = rules.from_setup(setup, position.state()); !read) {
    return failure(ErrorCode::bad_payload, "bad setup: " + read.error().message,
                   read.error().detail);
  }
  return position;
}

std::vector<Action> Position::legal() const {
  std::vector<Action> moves;
  rules_->legal(state(), moves);
  std::ranges::sort(moves);
  return moves;
}

std::string Position::notation(Action action) const {
  return rules_->notation != nullptr ? rules_->notation(action) : std::to_string(action);
}

std::string Position::describe(Action action) const {
  return rules_->describe != nullptr ? rules_->describe(state(), action) : notation(action);
}

std::uint64_t Position::key() const {
  // Each word is mixed apart from the others, so the multiplications overlap.
  std::uint64_t sum = 0;
  std::uint64_t salt = 0;
  for (const std::uint64_t word : words_) sum += Random(word ^ (salt += 0xd1b54a32d192ed03)).bits();
  return sum;
}

}  // namespace offstage::search::detail
