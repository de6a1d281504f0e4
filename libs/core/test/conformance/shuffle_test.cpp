#include <random>

#include "conformance/suite.hpp"

namespace test {
namespace {

/// Submits, cancels, reprioritises and pumps at random, and checks each outcome as it comes.
class Shuffle {
 public:
  Shuffle(Pool pool, unsigned seed) : pool_(std::move(pool)), random_(seed) {}

  void act() {
    const unsigned choice = random_() % 100;
    if (choice < 40 || entries_.empty()) return submit();
    // Mostly recent jobs, which are the ones still open.
    Entry& entry = entries_[entries_.size() - 1 - random_() % std::min(entries_.size(), 40UZ)];
    if (choice < 65) {
      if (!entry.job.settled()) entry.canceled = true;
      entry.job.cancel();
    } else if (choice < 85) {
      entry.job.reprioritize(static_cast<int>(random_() % 5));
    } else {
      pool_.pump(choice < 95 ? 0ms : forever);
    }
  }

  void finish(bool terminate) {
    terminate ? pool_.terminate() : pool_.drain();
    for (const Entry& entry : entries_) ASSERT_EQ(entry.deliveries, 1) << "job " << entry.job.id();
    const Stats stats = pool_.stats();
    EXPECT_EQ(stats.completed + stats.failed + stats.canceled, entries_.size());
    EXPECT_EQ(stats.queued + stats.active, 0);
    EXPECT_EQ(stats.idle, stats.workers);
  }

 private:
  struct Entry {
    Job<int> job;
    bool canceled = false;
    int deliveries = 0;
  };

  void submit() {
    const int up_to = static_cast<int>(random_() % 6);
    const bool fails = up_to == 5;
    auto job = pool_.submit<Triangle>({.up_to = up_to, .fail_at = 5},
                                      {.priority = static_cast<int>(random_() % 5)});
    job.then([this, up_to, fails, index = entries_.size()](const Result<int>& result) {
      Entry& entry = entries_[index];
      ++entry.deliveries;
      const std::string natural = entry.canceled ? "canceled" : fails ? "task_failed" : "ok";
      const bool may_be_cut_off = pool_.terminated() && !entry.canceled;
      EXPECT_THAT(outcome(result), testing::AnyOf(natural, may_be_cut_off ? "terminated" : ""));
      EXPECT_EQ(result.value_or(-1), result ? up_to * (up_to + 1) / 2 : -1);
    });
    entries_.push_back({std::move(job)});
  }

  Pool pool_;
  std::mt19937 random_;
  std::vector<Entry> entries_;
};

TEST_P(EveryPort, SettlesEachJobExactlyOnceUnderAnyMix) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const int workers = 1 + static_cast<int>(seed % 3);
    Shuffle shuffle(make_pool({.workers = workers, .send_ahead = seed < 6 ? 0 : 3}), seed);
    for (int i = 0; i < 1500; ++i) shuffle.act();
    shuffle.finish(seed % 2 == 0);
  }
}

}  // namespace
}  // namespace test
