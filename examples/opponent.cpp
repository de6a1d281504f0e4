// An opponent and a coach in a frame loop. The "player" always takes the leftmost column.

#include <cstdio>
#include <offstage/games/connect4.hpp>
#include <offstage/offstage.hpp>
#include <offstage/search/service.hpp>
#include <thread>

using namespace std::chrono_literals;
using namespace offstage::search;
using offstage::games::ConnectFour;

int main() {
  offstage::Service<Searcher<ConnectFour>> searcher{
      offstage::threads(offstage::service<Searcher<ConnectFour>>())};

  Random random(1);
  ConnectFour::State state = ConnectFour::start(random);
  int blunders = 0;
  bool is_thinking = false;
  for (;; std::this_thread::sleep_for(16ms)) {
    searcher.pump(1ms);
    std::vector<Action> legal;
    ConnectFour::legal(state, legal);
    if (legal.empty()) break;
    if (is_thinking) continue;

    const ConnectFour::Setup setup = ConnectFour::to_setup(state);
    if (ConnectFour::mover(state) == 0) {
      searcher.submit<Rate<ConnectFour>>({setup, legal[0], {.maxSims = 5'000}})
          .then([&](offstage::Result<Rating> rating) {
            if (rating.value().delta.value() < -0.05F) ++blunders;
          });
      ConnectFour::apply(state, legal[0], random);
    } else {
      is_thinking = true;
      searcher.submit<Search<ConnectFour>>({setup, {.budgetS = 2, .maxSims = 20'000}})
          .then([&](offstage::Result<Choice> choice) {
            ConnectFour::apply(state, choice.value().action, random);
            is_thinking = false;
          });
    }
  }

  std::printf("%s\nThe coach saw %d blunders\n", ConnectFour::board(state).c_str(), blunders);
  return ConnectFour::outcome(state, 1) == 1 && blunders > 0 ? 0 : 1;
}
