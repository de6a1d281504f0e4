// Players take one to three stones, and whoever takes the last one wins.
#include <offstage/search/cli.hpp>

using offstage::search::Action;
using offstage::search::Random;

struct Nim {
  static constexpr std::string_view name = "nim";
  static constexpr int players = 2;
  static constexpr int actions = 3;
  struct State {
    int stones, mover;
  };
  using Setup = State;

  static State start(Random& /*random*/) { return {.stones = 21, .mover = 0}; }
  static int mover(const State& s) { return s.mover; }
  static void legal(const State& s, std::vector<Action>& moves) {
    for (Action id = 0; id < actions && id < s.stones; ++id) moves.push_back(id);
  }
  static void apply(State& s, Action id, Random& /*random*/) {
    s = {s.stones - id - 1, 1 - s.mover};
  }
  static float outcome(const State& over, int player) { return player == over.mover ? -1 : 1; }

  static offstage::Result<State> from_setup(const Setup& s) {
    if (s.stones >= 0 && (s.mover == 0 || s.mover == 1)) return s;
    return offstage::failure("stones must be 0 or more, and mover 0 or 1");
  }
  static Setup to_setup(const State& s) { return s; }

  static std::string notation(Action id) { return std::to_string(id + 1); }
  static std::string board(const State& s) { return std::to_string(s.stones) + " stones"; }
};

int main(int argc, char** argv) { return offstage::search::main<Nim>(argc, argv); }
