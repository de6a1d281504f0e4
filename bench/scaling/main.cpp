// How throughput grows with the workers, beside oneTBB.

#include <algorithm>
#include <set>
#include <string>

#include "contenders.hpp"

namespace {

using namespace bench;

constexpr int rounds = 5;

struct Load {
  const char* name;
  std::uint32_t microseconds;
  /// For each worker.
  std::uint64_t jobs;
};

template <class Contender>
double jobs_per_second(int workers, const Load& load) {
  settle_down();
  Contender contender(workers);
  const auto submit = [&](std::uint64_t number) { contender.submit({number, load.microseconds}); };
  const std::uint64_t jobs = load.jobs * workers;
  run_window(contender, jobs / 10, 128, submit);
  return static_cast<double>(jobs) / run_window(contender, jobs, 128, submit);
}

void compare(Figures& figures, int workers, const Load& load) {
  std::vector<double> ours;
  std::vector<double> arena;
  std::vector<double> group;
  for (int round = 0; round < rounds; ++round) {
    ours.push_back(jobs_per_second<Offstage>(workers, load));
    arena.push_back(jobs_per_second<Peer<TbbArena>>(workers, load));
    group.push_back(jobs_per_second<Peer<TbbGroup>>(workers, load));
  }
  const std::string key = load.name + ("On" + std::to_string(workers));
  figures.add(key + "PerS", median(ours), "jobs a second, 128 in flight");
  figures.add(key + "VsTbb", median(ours) / std::max(median(arena), median(group)),
              "  over the better of oneTBB's two ways");
}

}  // namespace

int main(int argc, char** argv) {
  Figures figures(argc, argv);
  // With a worker on every core, the submitting thread has to share one.
  const int cores = tbb::this_task_arena::max_concurrency();
  std::set<int> counts{std::max(cores - 1, 1), cores};
  for (int workers = 1; workers < cores; workers *= 2) counts.insert(workers);
  for (const Load& load : {Load{"empty", 0, 30'000}, Load{"oneUs", 1, 20'000},
                           Load{"tenUs", 10, 10'000}, Load{"oneMs", 1000, 100}}) {
    for (const int workers : counts) compare(figures, workers, load);
  }
  figures.print();
}
