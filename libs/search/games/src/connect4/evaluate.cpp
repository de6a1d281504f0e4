#include <array>
#include <bit>
#include <utility>

#include "connect4/cells.hpp"
#include "offstage/games/connect4.hpp"

namespace offstage::games {
namespace {

using namespace connect4;

constexpr int playouts = 2;
constexpr std::array<float, columns> column_logits{0, 0.4F, 0.9F, 1.4F, 0.9F, 0.4F, 0};
constexpr float threat_logit = 0.6F;
/// Of a move that is no `sound_move`, and of one that wins.
constexpr float losing_logit = -10;
constexpr float winning_logit = 20;
/// Of a move that lets the other player block a threat from below.
constexpr float wasteful_logit = -1.5F;

/// The cells that would make four with these stones, whether they are empty or not.
constexpr Cells threats_of(Cells stones) {
  Cells found = stones << 1 & stones << 2 & stones << 3;
  for (const int step : {6, 7, 8}) {
    const Cells two_before = stones << step & stones << 2 * step;
    const Cells two_after = stones >> step & stones >> 2 * step;
    found |= two_before & (stones << 3 * step | stones >> step);
    found |= two_after & (stones >> 3 * step | stones << step);
  }
  return found & all_cells;
}

/// Those of `open` after which the other player cannot win at once.
constexpr Cells sound_moves(Cells open, Cells their_threats) {
  const Cells blocks = open & their_threats;
  if ((blocks & (blocks - 1)) != 0) return 0;
  return (blocks != 0 ? blocks : open) & ~(their_threats >> 1);
}

Cells any_of(Cells moves, search::Random& random) {
  for (;;) {
    // Each three bits name a column, or none.
    for (std::uint64_t bits = random.bits(); bits > 7; bits >>= 3) {
      if (const Cells move = moves & column_cells(static_cast<int>(bits & 7))) return move;
    }
  }
}

/// The mover's outcome, if they cannot win at once. The players keep their threats for as long as
/// they can, so the game goes to whoever the rows' parity favours, as it does between experts.
int play_out(ConnectFour::State state, search::Random& random) {
  Cells my_threats = threats_of(state.mine);
  Cells their_threats = threats_of(state.stones ^ state.mine);
  for (int sign = 1;; sign = -sign) {
    const Cells open = playable(state.stones);
    if (open == 0) return 0;
    const Cells sound = sound_moves(open, their_threats);
    if (sound == 0) return -sign;
    const Cells thrifty = sound & ~(my_threats >> 1);
    const Cells move = any_of(thrifty != 0 ? thrifty : sound, random);
    my_threats = std::exchange(their_threats, threats_of(state.mine | move));
    state = {.mine = state.stones ^ state.mine, .stones = state.stones | move};
  }
}

}  // namespace

void ConnectFour::evaluate(const State& state, search::Guess& guess) {
  const Cells open = playable(state.stones);
  const Cells my_threats = threats_of(state.mine);
  const Cells sound = sound_moves(open, threats_of(state.stones ^ state.mine));
  for (std::size_t index = 0; index < guess.legal.size(); ++index) {
    const Cells move = open & column_cells(guess.legal[index]);
    const Cells new_threats = threats_of(state.mine | move) & ~my_threats & ~state.stones;
    float& logit = guess.logits[index];
    logit = column_logits[guess.legal[index]] +
            threat_logit * static_cast<float>(std::popcount(new_threats));
    if ((move & my_threats >> 1) != 0) logit += wasteful_logit;
    if ((move & sound) == 0) logit = losing_logit;
    if ((move & my_threats) != 0) logit = winning_logit;
  }

  float value = 1;
  if ((open & my_threats) == 0) {
    int sum = 0;
    for (int k = 0; k < playouts; ++k) sum += play_out(state, guess.random);
    value = static_cast<float>(sum) / playouts;
  }
  guess.values[mover(state)] = value;
  guess.values[1 - mover(state)] = -value;
}

}  // namespace offstage::games
