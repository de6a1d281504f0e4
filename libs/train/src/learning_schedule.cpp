#include "learning_schedule.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "offstage/search/detail/integer_net.hpp"

namespace offstage::train::detail {
namespace {

constexpr double lesson_seconds = 1.5;
constexpr double least_seconds_apart = 0.3;
constexpr std::uint64_t least_window = 20'000;
/// A quick evaluator makes millions while the learner starts, which would crowd out the net's own.
constexpr std::uint64_t most_taught_counted = 500'000;
/// Once so many samples have been drawn, the rate falls as the root of their number. It also falls
/// to almost nothing over the last share of each call of `train`.
constexpr double drawn_at_full_rate = 30e6;
constexpr double cooling_share = 0.6;

Start start_of(TrainCall& call, std::vector<search::Symmetry> symmetries, int threads) {
  const auto [game, input, actions, players, has_margin] = search::detail::signature_of(call.rules);
  const search::Tensors& names = call.rules.tensors;
  return {.signature = {game, input, actions, players, has_margin},
          .tensor_names = {std::string(names.input), std::string(names.policy),
                           std::string(names.value), std::string(names.margin)},
          .symmetries = std::move(symmetries),
          .net = call.latest ? call.folder.latest_net().string() : "",
          .size = call.options.size,
          .capacity = call.capacity,
          .threads = threads,
          .seed = static_cast<std::uint32_t>(call.random.bits())};
}

double rate_of(const TrainCall& call) {
  const double age = std::max(static_cast<double>(call.run.drawn) / drawn_at_full_rate, 1.0);
  const double left = 1 - call.elapsed() / call.length();
  return call.options.rate / std::sqrt(age) * std::clamp(left / cooling_share, 0.02, 1.0);
}

}  // namespace

std::size_t window_of(const Run& run) {
  const std::uint64_t counted =
      run.samples - run.taught + std::min(run.taught, most_taught_counted);
  return std::max(counted / 2, least_window);
}

LearningSchedule::LearningSchedule(TrainCall& call, std::vector<search::Symmetry> symmetries)
    : call_(call),
      threads_(std::clamp(std::min(call.setup.workers, available_cores()) / 2, 1, 16)),
      learner_(call.options.python, start_of(call, std::move(symmetries), threads_)) {}

void LearningSchedule::tend(Milliseconds timeout) {
  if (const auto reply = learner_.reply(timeout)) hear(*reply);
  if (learner_.is_busy()) return;
  if (std::exchange(call_.best_is_new, false)) {
    learner_.ask(Export{call_.folder.best_net().string(), call_.folder.best_onnx().string()});
  } else if (!call_.is_ending()) {
    learn_if_due();
  } else if (std::exchange(has_learnt_, false)) {
    learner_.ask(Export{"", call_.folder.unrounded_onnx().string()});
  }
}

void LearningSchedule::hear(const Reply& reply) {
  is_learning_ = false;
  if (reply.weights != 0) {
    has_gpu_ = !reply.gpu.empty();
    least_samples_ = reply.least_samples;
    call_.setup.say(std::format("{} a net of {} weights for {}, on {}",
                                call_.latest ? "Going on with" : "Training", reply.weights,
                                call_.run.game, has_gpu_ ? reply.gpu : "the CPU"));
  }
  if (reply.samples == 0) return;
  has_learnt_ = true;
  credit_ -= static_cast<double>(reply.samples);
  Run& run = call_.run;
  run.drawn += reply.samples;
  run.losses.push_back({run.seconds, reply.policy_loss, reply.value_loss});
  run.plays_itself = run.plays_itself || call_.elapsed() >= call_.options.teach * call_.length();
  call_.latest = call_.folder.read_net(call_.folder.latest_net());
  call_.folder.save();
}

void LearningSchedule::learn_if_due() {
  const std::uint64_t samples = call_.run.samples;
  const std::size_t window = std::min(window_of(call_.run), call_.capacity);
  const double reuse = call_.options.reuse;
  credit_ += reuse * static_cast<double>(samples - std::exchange(counted_samples_, samples));
  // What a slow learner has fallen behind by is let go.
  credit_ = std::min(credit_, reuse * static_cast<double>(window));

  const bool is_due = credit_ >= static_cast<double>(least_samples_) ||
                      call_.folder.untaken_samples() >= call_.capacity;
  if (!is_due || call_.elapsed() < next_at_) return;
  next_at_ = call_.elapsed() + least_seconds_apart;
  learner_.ask(Learn{.add = call_.folder.take_samples(window),
                     .window = window,
                     .samples = static_cast<std::size_t>(std::max(credit_, 0.0)),
                     .seconds = lesson_seconds,
                     .rate = rate_of(call_),
                     .net = call_.folder.latest_net().string()});
  is_learning_ = true;
}

}  // namespace offstage::train::detail
