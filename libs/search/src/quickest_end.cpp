#include "quickest_end.hpp"

#include <algorithm>
#include <vector>

#include "checked_rules.hpp"

namespace offstage::search::detail {
namespace {

/// About a millisecond of Connect Four, and enough for its wins in four turns.
constexpr int most_positions = 20'000;

/// Asks whether one player wins, whatever the others do, at ever greater distances.
class ForcedWins {
 public:
  ForcedWins(const Position& root, int winner) : winner_(winner), line_{{root}, {root}} {}

  /// How many moves may follow the first.
  std::uint32_t distance() const { return static_cast<std::uint32_t>(line_.size() - 2); }
  void look_further() { line_.push_back({line_[0].position}); }
  bool is_spent() const { return positions_ >= most_positions; }

  /// False also if a move is by chance, or the search is spent.
  bool wins_after(Action action, std::size_t depth = 1) {
    if (is_spent()) return false;
    ++positions_;
    auto& [position, legal] = line_[depth];
    position = line_[depth - 1].position;
    Random random(0);
    position.apply(action, random);
    if (random != Random(0)) return false;
    list_moves(position, legal);
    if (legal.empty()) return checked_outcome(position, winner_) == 1;
    if (depth + 1 == line_.size()) return false;
    const auto wins = [&](Action next) { return wins_after(next, depth + 1); };
    return position.mover() == winner_ ? std::ranges::any_of(legal, wins)
                                       : std::ranges::all_of(legal, wins);
  }

 private:
  struct Ply {
    Position position;
    std::vector<Action> legal{};
  };

  const int winner_;
  std::vector<Ply> line_;
  int positions_ = 0;
};

bool is_won(const RootMove& move) { return move.proven && move.q == 1; }
bool is_lost(const RootMove& move) { return move.proven && move.q == -1; }

/// Finds all of the quickest, so that a coach does not call one of them slow.
void find_quickest_wins(std::span<RootMove> moves, const Position& root) {
  for (ForcedWins search(root, root.mover()); !search.is_spent(); search.look_further()) {
    const auto is_quickest = [&](const RootMove& move) {
      return is_won(move) && move.distance <= search.distance();
    };
    for (RootMove& move : moves) {
      if (is_quickest(move) || !search.wins_after(move.action)) continue;
      move.proven = true;
      move.q = 1;
      move.distance = search.distance();
    }
    if (std::ranges::any_of(moves, is_quickest)) return;
  }
}

void shorten_losses(std::span<RootMove> moves, const Position& root) {
  for (ForcedWins search(root, 1 - root.mover()); !search.is_spent(); search.look_further()) {
    const auto is_later = [&](const RootMove& move) { return move.distance > search.distance(); };
    if (std::ranges::none_of(moves, is_later)) return;
    for (RootMove& move : moves) {
      if (is_later(move) && search.wins_after(move.action)) move.distance = search.distance();
    }
  }
}

}  // namespace

void find_quickest_ends(std::span<RootMove> moves, const Position& root, bool expects_win) {
  const Rules& rules = root.rules();
  if (rules.lead != nullptr || rules.redraw != nullptr) return;
  if (std::ranges::all_of(moves, is_lost)) {
    if (rules.players == 2) shorten_losses(moves, root);
  } else if (expects_win || std::ranges::any_of(moves, is_won)) {
    find_quickest_wins(moves, root);
  }
}

}  // namespace offstage::search::detail
