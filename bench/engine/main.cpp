// Fork-join as a game engine uses it, beside oneTBB with the best of its partitioners.

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <set>
#include <span>
#include <string>

#include "contestants.hpp"

namespace bench::engine {
namespace {

constexpr int rounds = 9;
constexpr int frames_per_round = 20;

struct Particle {
  float x = 1, y = 2, z = 3, age = 0;
  float vx = 0, vy = 1, vz = 0, steps = 0;
};

/// Not inlined, so that both sides run the same code.
[[gnu::noinline]] void advance(std::span<Particle> particles) {
  constexpr float step = 1.0F / 60;
  for (Particle& p : particles) {
    const float pull = step / std::sqrt(1 + p.x * p.x + p.y * p.y + p.z * p.z);
    p.x += (p.vx = 0.99F * p.vx - pull * p.x) * step;
    p.y += (p.vy = 0.99F * p.vy - pull * p.y) * step;
    p.z += (p.vz = 0.99F * p.vz - pull * p.z) * step;
    p.age += step;
    ++p.steps;
  }
}

/// As many particles as one thread advances in 20 us.
std::size_t particles_in_20_us() {
  std::vector<Particle> particles(4000);
  std::vector<double> seconds(200);
  for (double& each : seconds) {
    const auto start = Clock::now();
    advance(particles);
    each = seconds_since(start);
  }
  return static_cast<std::size_t>(20e-6 / median(seconds) * static_cast<double>(particles.size()));
}

struct Frames {
  std::size_t particles;
  int loops_per_frame = 1;
  bool workers_are_busy = false;

  /// The median time of a frame's loops, at 60 Hz.
  template <class Contestant>
  double milliseconds(int workers) const {
    Contestant contestant(workers);
    std::vector<Particle> all(particles);
    const auto body = [&](std::size_t begin, std::size_t end) {
      advance(std::span(all).subspan(begin, end - begin));
    };
    const auto work = [&] {
      for (int loop = 0; loop < loops_per_frame; ++loop) contestant.loop(all.size(), body);
    };
    constexpr int warm_frames = 3;
    std::vector<double> times;
    auto due = Clock::now();
    for (int frame = -warm_frames; frame < frames_per_round; ++frame) {
      if (frame == -1 && workers_are_busy) contestant.keep_workers_busy();
      std::this_thread::sleep_until(due += std::chrono::microseconds(16'667));
      const auto start = Clock::now();
      contestant.frame(work);
      if (frame >= 0) times.push_back(1000 * seconds_since(start));
    }
    const auto steps = static_cast<float>((warm_frames + frames_per_round) * loops_per_frame);
    expect(std::ranges::all_of(all, [&](const Particle& p) { return p.steps == steps; }),
           "a particle missed a step");
    return median(times);
  }

  std::vector<double> each_way_of_tbb(int workers) const {
    return {milliseconds<Tbb<tbb::auto_partitioner>>(workers),
            milliseconds<Tbb<tbb::static_partitioner>>(workers),
            milliseconds<Tbb<tbb::affinity_partitioner>>(workers)};
  }
};

using Numbers = std::span<std::uint32_t>;

[[gnu::noinline]] void sort_alone(Numbers numbers) { std::ranges::sort(numbers); }

/// Gives the numbers below a pivot, and those above it.
[[gnu::noinline]] std::pair<Numbers, Numbers> split(Numbers numbers) {
  std::array three{numbers.front(), numbers[numbers.size() / 2], numbers.back()};
  std::ranges::sort(three);
  const auto rest = std::ranges::partition(numbers, [&](auto number) { return number < three[1]; });
  const auto above = std::ranges::partition(rest, [&](auto number) { return number == three[1]; });
  return {Numbers(numbers.begin(), rest.begin()), Numbers(above)};
}

void sort_by_groups(auto& contestant, Numbers numbers) {
  if (numbers.size() < 4096) return sort_alone(numbers);
  const std::pair<Numbers, Numbers> halves = split(numbers);
  auto group = contestant.group();
  group.run([&] { sort_by_groups(contestant, halves.first); });
  sort_by_groups(contestant, halves.second);
  group.wait();
}

struct Sort {
  std::vector<std::uint32_t> shuffled = std::vector<std::uint32_t>(10'000'000);

  // NOLINTNEXTLINE(bugprone-random-generator-seed): both sides sort the same numbers
  Sort() { std::ranges::generate(shuffled, std::mt19937(1)); }

  template <class Contestant>
  double milliseconds(int workers) const {
    Contestant contestant(workers);
    std::vector<std::uint32_t> numbers = shuffled;
    // Starts oneTBB's threads, as making a pool has ours.
    contestant.frame([&] { contestant.loop(1000, [](std::size_t, std::size_t) {}); });
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    const auto start = Clock::now();
    contestant.frame([&] { sort_by_groups(contestant, numbers); });
    const double taken = 1000 * seconds_since(start);
    expect(std::ranges::is_sorted(numbers), "the numbers are not sorted");
    return taken;
  }

  std::vector<double> each_way_of_tbb(int workers) const {
    return {milliseconds<Tbb<tbb::auto_partitioner>>(workers)};
  }
};

void compare(Figures& figures, const std::string& name, const auto& work, const char* meaning) {
  const int most = std::max(offstage::available_cores() - 1, 1);
  double worst = 0;
  for (const int workers : std::set{1, std::min(4, most), std::min(8, most), most}) {
    std::vector<double> ours;
    std::map<int, std::vector<double>> by_way;
    for (int round = 0; round < rounds; ++round) {
      ours.push_back(work.template milliseconds<Ours>(workers));
      for (int way = 0; const double ms : work.each_way_of_tbb(workers))
        by_way[way++].push_back(ms);
    }
    double theirs = offstage::forever.count();
    for (const auto& [way, times] : by_way) theirs = std::min(theirs, median(times));
    const std::string key = name + "On" + std::to_string(workers);
    figures.add(key + "Ms", median(ours), "Offstage, with that many workers");
    figures.add(key + "TbbMs", theirs, "oneTBB");
    worst = std::max(worst, median(ours) / theirs);
  }
  figures.add(name + "VsTbb", worst, meaning);
}

}  // namespace
}  // namespace bench::engine

int main(int argc, char** argv) {
  using namespace bench::engine;
  bench::Figures figures(argc, argv);
  compare(figures, "forkJoin", Frames{100'000}, "100,000 particles; the worst ratio of times");
  compare(figures, "forkJoinBusy", Frames{100'000, 1, true},
          "the same, while workers run 50 ms jobs");
  compare(figures, "forkJoinHot", Frames{particles_in_20_us(), 20}, "twenty loops of 20 us");
  compare(figures, "nested", Sort(), "a recursive sort of 10M numbers");
  figures.print();
}
