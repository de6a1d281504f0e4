
#include <ctime>

#include "contenders.hpp"
#include "parts.hpp"

namespace bench {
namespace {

using namespace std::chrono_literals;

/// Of one core, for the whole process, while `frame` runs at 60 Hz or, if `period` says so, once.
double cpu_percent(Clock::duration period, auto frame) {
  const auto start = Clock::now();
  const std::clock_t cpu_start = std::clock();
  for (auto next = start + period; next <= start + 2s; next += period) {
    frame();
    std::this_thread::sleep_until(next);
  }
  const auto cpu_seconds = static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC;
  return 100 * cpu_seconds / seconds_since(start);
}

void idle(Figures& figures) {
  Offstage ours(4);
  run_window(ours, 1000, 128, [&](std::uint64_t number) { ours.submit({number}); });
  figures.add("idleCpuPercent", cpu_percent(2s, [] {}), "four workers with nothing to do");
  const auto one_job = [&] {
    ours.poll();
    ours.submit({});
  };
  figures.add("jobPerFrameCpuPercent", cpu_percent(16'667us, one_job),
              "four workers, one empty job a frame; the frame loop is included");
}

void fed_once_a_frame(Figures& figures) {
  Offstage ours(1);
  std::uint64_t sent = 0;
  const auto start = Clock::now();
  for (int frame = 1; frame <= 125; ++frame) {
    for (; sent - ours.received.count < 128; ++sent) ours.submit({.microseconds = 1000});
    std::this_thread::sleep_until(start + frame * 16ms);
    ours.poll();
  }
  figures.add("workerBusyShare",
              static_cast<double>(ours.received.count) / 1000 / seconds_since(start),
              "1 ms jobs, the owner pumping every 16 ms");
}

struct DeepQueue {
  double bytes_per_job;
  double ns_per_job;
};

/// Queues all the jobs behind a held one, handles kept, and then runs and delivers them.
DeepQueue fill_and_drain(Offstage& ours, std::size_t jobs) {
  gate_shut = true;
  ours.submit({.held = true});
  const double heap_before = heap_bytes();
  std::vector<Offstage::Handle> handles(jobs);
  const auto start = Clock::now();
  for (auto& handle : handles) ours.submit({}, handle);
  const double fill_seconds = seconds_since(start);
  const double bytes = heap_bytes() - heap_before;

  const auto drain_start = Clock::now();
  const auto all = ours.received.count + jobs + 1;
  gate_shut = false;
  while (ours.received.count < all) ours.poll();
  const auto count = static_cast<double>(jobs);
  return {bytes / count, (fill_seconds + seconds_since(drain_start)) * 1e9 / count};
}

void deep_queue(Figures& figures) {
  std::vector<double> shallow;
  std::vector<double> deep;
  std::vector<double> bytes;
  for (int round = 0; round < 5; ++round) {
    Offstage few(1);
    Offstage many(1);
    // The first filling takes the memory, and the second is timed.
    fill_and_drain(few, 10'000);
    shallow.push_back(fill_and_drain(few, 10'000).ns_per_job);
    bytes.push_back(fill_and_drain(many, 1'000'000).bytes_per_job);
    deep.push_back(fill_and_drain(many, 1'000'000).ns_per_job);
  }
  figures.add("bytesPerQueuedJob", median(bytes), "1M queued jobs, each with callback and handle");
  figures.add("nsPerJob10kQueued", median(shallow), "queue 10,000, then run and deliver them");
  figures.add("nsPerJob1MQueued", median(deep), "the same with 1,000,000");
}

}  // namespace

void footprint(Figures& figures) {
  settle_down();
  idle(figures);
  fed_once_a_frame(figures);
  deep_queue(figures);
}

}  // namespace bench
