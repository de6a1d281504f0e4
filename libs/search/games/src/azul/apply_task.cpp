#include <string>
#include <utility>

#include "azul/rules.hpp"
#include "offstage/games/azul_apply.hpp"

namespace offstage::games {
namespace {

using namespace azul;
using std::to_string;
using Order = std::vector<int>;

Order sorted(const Tiles& tiles) {
  Order order;
  for (int colour = 0; colour < colours; ++colour) order.insert(order.end(), tiles[colour], colour);
  return order;
}

std::string in_words(const Tiles& tiles) {
  std::string text;
  for (int colour = 0; colour < colours; ++colour) {
    text += (colour > 0 ? ", " : "") + to_string(tiles[colour]) + " ";
    text += colour_names[colour];
  }
  return text;
}

/// Deals in the order that a game's record gives.
class RecordedDealer final : public Dealer {
 public:
  RecordedDealer(Order bag, Order shuffle) : bag_(std::move(bag)), shuffle_(std::move(shuffle)) {}

  Tiles draw(Tiles /*bag*/, int count) override {
    Tiles drawn{};
    for (; count > 0; --count) {
      ++drawn[bag_.back()];
      bag_.pop_back();
    }
    return drawn;
  }

  void shuffle(const Tiles& bag) override {
    bag_ = sorted(bag);
    if (std::ranges::is_permutation(bag_, shuffle_)) {
      bag_ = std::exchange(shuffle_, {});
    } else {
      fault_ = (shuffle_.empty() ? "shuffle is missing" : "shuffle has the wrong tiles") +
               (": this move pours the lid into the bag, with " + in_words(bag));
    }
  }

  /// What is left in the bag, if the shuffle was right.
  Result<Order> finish() && {
    if (fault_.empty() && !shuffle_.empty()) {
      fault_ = "shuffle is given, but this move does not pour the lid into the bag";
    }
    if (!fault_.empty()) return failure(ErrorCode::bad_payload, std::move(fault_));
    return std::move(bag_);
  }

 private:
  Order bag_;
  Order shuffle_;
  std::string fault_;
};

std::string why_illegal(const State& state, search::Action action) {
  if (state.phase != State::Phase::playing) return "the game is over";
  if (action < 0 || action >= Azul::actions) return "ids are from 0 to 179";
  const Move move(action);
  const std::string colour(colour_names[move.colour]);
  if (state.sources[move.source][move.colour] == 0) {
    return (move.source == centre ? "the center" : "factory " + to_string(move.source + 1)) +
           " has no " + colour + " tile";
  }
  return "row " + to_string(move.row + 1) + " cannot take " + colour;
}

}  // namespace

Result<AzulApply::Response> AzulApply::run(Request request, Context& /*context*/) {
  Result<State> state = Azul::from_setup(request.setup);
  if (!state) return failure(ErrorCode::bad_payload, "bad setup: " + state.error().message);

  Response response{.encoding = std::vector<float>(Azul::tensors.shape[0])};
  Azul::legal(*state, response.legal);
  if (!std::ranges::contains(response.legal, request.action)) {
    return failure(ErrorCode::bad_payload,
                   "action " + to_string(request.action) +
                       " is not legal: " + why_illegal(*state, request.action));
  }
  Azul::encode(*state, response.encoding);
  response.text = Azul::describe(*state, request.action);

  RecordedDealer dealer(std::move(request.setup.bag), std::move(request.shuffle).value_or(Order()));
  take(*state, Move(request.action));
  if (state->on_table == 0) end_round(*state, dealer);
  Result<Order> bag = std::move(dealer).finish();
  if (!bag) return std::unexpected(std::move(bag).error());
  response.after = Azul::to_setup(*state);
  response.after.bag = std::move(*bag);
  return response;
}

AzulApply::Request AzulApply::example() {
  search::Random random(1);
  const State state = Azul::start(random);
  std::vector<search::Action> moves;
  Azul::legal(state, moves);
  Request request{.setup = Azul::to_setup(state), .action = moves.front()};
  random.shuffle(request.setup.bag);
  return request;
}

}  // namespace offstage::games
