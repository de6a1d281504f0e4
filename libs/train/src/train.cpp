#include "offstage/train/detail/train.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "ladder.hpp"
#include "learning_schedule.hpp"
#include "refusal.hpp"
#include "report.hpp"
#include "self_play_feed.hpp"
#include "symmetries.hpp"

namespace offstage::train::detail {
namespace {

/// A line now and then: about thirty in a call of `train`.
class Progress {
 public:
  explicit Progress(const TrainCall& call) : call_(call) {}

  void show_if_due() {
    const Run& run = call_.run;
    const double now = call_.elapsed();
    if (now - shown_at_ < std::clamp(call_.length() / 30, 5.0, 60.0)) return;
    const auto sims = static_cast<double>(run.sims - std::exchange(sims_, run.sims));
    const double seconds = now - std::exchange(shown_at_, now);
    std::string line =
        std::format("{:>7}  of {}: {} games, {} simulations a second", clock_time(now),
                    clock_time(call_.length()), with_commas(run.games),
                    with_commas(std::llround(sims / seconds)));
    if (!run.losses.empty()) {
      line += std::format(", policy loss {:.3f}, value loss {:.3f}", run.losses.back().policy,
                          run.losses.back().value);
    }
    call_.setup.say(line);
  }

 private:
  const TrainCall& call_;
  double shown_at_ = 0;
  std::uint64_t sims_ = call_.run.sims;
};

Run run_call(const Rules& rules, const Options& options, const TrainSetup& setup) {
  if (const auto checked = check_trainable(rules); !checked) throw_error(checked.error());
  auto symmetries = or_throw(checked_symmetries(rules));
  if (!options.uses_symmetries) symmetries.clear();
  TrainCall call(rules, options, setup);
  LearningSchedule learning_schedule(call, std::move(symmetries));
  SelfPlayFeed self_play(call);
  Ladder ladder(call);
  Progress progress(call);
  const double seconds_before = call.run.seconds;
  while (!learning_schedule.is_done() || !ladder.is_done()) {
    const int workers = std::max(setup.workers - learning_schedule.cores_in_use(), 1);
    while (call.jobs < workers && (ladder.submit_one() || self_play.submit_one())) {
    }
    learning_schedule.tend(Milliseconds(5));
    setup.pool.pump();
    if (call.failure) throw_error(*call.failure);
    call.run.seconds = seconds_before + call.elapsed();
    self_play.tend();
    ladder.tend(learning_schedule.is_learning());
    progress.show_if_due();
  }
  call.folder.save();
  return call.run;
}

}  // namespace

Result<Run> train(const Rules& rules, const Options& options, const TrainSetup& setup) {
  try {
    return run_call(rules, options, setup);
  } catch (const Refusal& refusal) {
    return failure(ErrorCode::bad_payload, refusal.what());
  } catch (const std::runtime_error& error) {
    return failure(error.what());
  }
}

}  // namespace offstage::train::detail
