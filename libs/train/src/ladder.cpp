#include "ladder.hpp"

#include <algorithm>
#include <format>

#include "report.hpp"

namespace offstage::train::detail {
namespace {

constexpr double share_of_workers = 0.06;
constexpr double most_pairs = 400;
constexpr double rounds_in_a_call = 12;
/// A long call of `train` has more of them.
constexpr double most_seconds_apart = 300;
/// A net that is this near the game's own evaluator takes over from it.
constexpr double elo_to_play_itself = -70;

}  // namespace

Ladder::Ladder(TrainCall& call) : call_(call) {
  // A run that goes on has its rating, and should start by learning.
  if (!call.run.ratings.empty()) rated_ = call.latest;
}

void Ladder::tend(bool newer_net_comes) {
  if (round_ && round_->is_over()) conclude_round();
  if (round_ || rated_ == call_.latest) return;
  const double now = call_.elapsed();
  const bool is_due = call_.is_ending()
                          ? !newer_net_comes
                          : now >= next_at_ && call_.game_seconds != 0 &&
                                worker_seconds_ <= share_of_workers * now * call_.setup.workers;
  if (is_due) begin_round();
}

void Ladder::begin_round() {
  const double apart = std::min(call_.length() / rounds_in_a_call, most_seconds_apart);
  began_at_ = call_.elapsed();
  next_at_ = began_at_ + apart / (call_.run.plays_itself ? 1 : 3);
  const double seconds = share_of_workers * apart * call_.setup.workers;
  // A pair of games against each of two rivals.
  const double pair_seconds = 4 * call_.game_seconds * rated_sims / call_.options.sims;
  const double pairs = pair_seconds == 0 ? 0 : std::min(seconds / pair_seconds, most_pairs);
  rated_ = call_.latest;
  round_.emplace(call_.rules, call_.run, rated_, call_.best,
                 RatingRound::Budget{static_cast<int>(pairs), 2 * seconds}, call_.random.bits());
}

bool Ladder::submit_one() {
  auto order = round_ ? round_->take_order() : std::nullopt;
  if (!order) return false;
  ++call_.jobs;
  scope_.add(call_.setup.tasks.rated_games(call_.setup.pool, std::move(order->games)))
      .then([this, rival = order->rival](const Result<Rated>& rated) {
        --call_.jobs;
        if (!rated && !call_.failure) call_.failure = rated.error();
        if (!rated) return;
        worker_seconds_ += rated->seconds;
        round_->record(rival, *rated);
      });
  return true;
}

void Ladder::conclude_round() {
  const Rating rating = round_->conclude(call_.run);
  round_.reset();
  if (rating.became_best) {
    Folder::write_net(call_.folder.best_net(), call_.best = rated_);
    call_.best_is_new = true;
  }
  call_.run.plays_itself = call_.run.plays_itself || rating.elo >= elo_to_play_itself;
  call_.folder.save();
  if (!call_.is_ending())
    call_.closing_seconds = std::min(call_.elapsed() - began_at_, call_.length() / 20);
  call_.setup.say(std::format("{:>7}  Elo {:+.0f}, 95% interval {:+.0f} to {:+.0f}{}",
                              clock_time(call_.elapsed()), rating.elo, rating.low, rating.high,
                              rating.became_best ? ": the new best" : ""));
}

}  // namespace offstage::train::detail
