#include <algorithm>
#include <array>

#include "contenders.hpp"
#include "parts.hpp"

namespace bench {
namespace {

constexpr int rounds = 11;
constexpr std::uint64_t in_flight = 128;

double jobs_per_second(auto& contender, std::uint64_t jobs) {
  const auto submit = [&](std::uint64_t number) { contender.submit({number}); };
  return static_cast<double>(jobs) / run_window(contender, jobs, in_flight, submit);
}

/// Each sample includes one reading of the clock, for every contender alike.
double submit_ns(auto& contender) {
  std::vector<double> samples(100'000);
  run_window(contender, samples.size(), in_flight, [&](std::uint64_t number) {
    const auto start = Clock::now();
    contender.submit({number});
    samples[number - 1] = seconds_since(start) * 1e9;
  });
  return median(std::move(samples));
}

double round_trip_us(auto& contender) {
  std::vector<double> samples(20'000);
  for (double& sample : samples) {
    const auto before = contender.received.count;
    const auto start = Clock::now();
    contender.submit({});
    while (contender.received.count == before) contender.poll();
    sample = seconds_since(start) * 1e6;
  }
  return median(std::move(samples));
}

template <class Contender>
double cancel_ms(Contender& contender) {
  std::vector<typename Contender::Handle> handles(10'000);
  contender.received = {};
  gate_shut = true;
  gate_reached = false;
  contender.submit({.held = true});
  while (!gate_reached) std::this_thread::yield();
  for (auto& handle : handles) contender.submit({.number = 2}, handle);

  const auto start = Clock::now();
  for (auto& handle : handles) Contender::cancel(handle);
  gate_shut = false;
  contender.submit({.number = 1});
  while (contender.received.count < handles.size() + 2) contender.poll();
  const double ms = seconds_since(start) * 1e3;
  expect(contender.received.sum == 1, "a cancelled job ran");
  return ms;
}

struct Samples {
  std::vector<double> throughput, submit, round_trip, cancel;
};

template <class Contender>
void run_round(Samples& samples) {
  settle_down();
  Contender contender(1);
  jobs_per_second(contender, 50'000);
  samples.throughput.push_back(jobs_per_second(contender, 1'000'000));
  samples.submit.push_back(submit_ns(contender));
  samples.round_trip.push_back(round_trip_us(contender));
  cancel_ms(contender);
  samples.cancel.push_back(cancel_ms(contender));
}

}  // namespace

void race(Figures& figures) {
  Samples ours;
  Samples arena;
  Samples group;
  Samples taskflow;
  for (int round = 0; round < rounds; ++round) {
    run_round<Offstage>(ours);
    run_round<Peer<TbbArena>>(arena);
    run_round<Peer<TbbGroup>>(group);
    run_round<Peer<TaskflowExecutor>>(taskflow);
  }

  const auto report = [&](const std::string& key, const std::string& unit, auto Samples::* figure,
                          const std::string& meaning) {
    const auto [low, high] = std::minmax({median(arena.*figure), median(group.*figure)});
    const double best_tbb = figure == &Samples::throughput ? high : low;
    figures.add(key + "VsTbb", median(ours.*figure) / best_tbb, meaning);
    figures.add(key + unit, median(ours.*figure), "  Offstage");
    figures.add(key + unit + "TbbArena", median(arena.*figure), "  oneTBB, task_arena::enqueue");
    figures.add(key + unit + "TbbGroup", median(group.*figure), "  oneTBB, task_group::run");
    figures.add(key + unit + "Taskflow", median(taskflow.*figure), "  Taskflow, silent_async");
  };
  report("throughput", "PerS", &Samples::throughput, "1M empty jobs, 128 in flight");
  report("submitP50", "Ns", &Samples::submit, "time on the caller per submit");
  report("roundTrip", "Us", &Samples::round_trip, "one job there and back, hot");
  report("cancel", "Ms", &Samples::cancel, "cancel 10,000 queued jobs, until the next is back");
}

}  // namespace bench
