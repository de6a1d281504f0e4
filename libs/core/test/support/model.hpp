#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/helpers.hpp"
#include "support/tasks.hpp"

namespace test {

/// What a Model saw. It must outlive the model.
struct Findings {
  std::int64_t operations = 0;
  std::int64_t deaths = 0;
  std::int64_t jobs = 0;
  std::int64_t jobs_killed = 0;
  std::int64_t lost = 0;
  std::int64_t double_settled = 0;
  /// Callbacks whose captures have not been destroyed.
  std::int64_t callbacks_held = 0;
  /// Each broken rule, in words.
  std::vector<std::string> faults;
};

/// Submits, cancels, reprioritises and pumps at random, and checks each outcome as it comes. Its
/// own memory does not grow.
class Model {
 public:
  Model(offstage::Pool pool, unsigned seed, Findings& findings)
      : findings_(findings), random_(seed), pool_(std::move(pool)) {}

  void act() {
    ++findings_.operations;
    const unsigned choice = random_() % 100;
    if (choice < 40 || recent_.empty()) return submit();
    auto& [job, entry] = recent_[random_() % recent_.size()];
    if (choice < 55) {
      if (!job.settled()) entry->canceled = true;
      job.cancel();
    } else if (choice < 85) {
      job.reprioritize(static_cast<int>(random_() % 5));
    } else {
      pool_.pump(choice < 95 ? 0ms : offstage::forever,
                 static_cast<offstage::Delivery>(choice % 2));
    }
  }

  /// Call it before a worker is killed. Each death may cost one run of one job.
  void allow_a_death() {
    ++findings_.deaths;
    ++deaths_to_spend_;
  }

  void finish(bool terminate) {
    terminate ? pool_.terminate() : pump_down_to(0);
    findings_.lost += open_;
    expect(open_ == 0, std::to_string(open_) + " jobs never settled");
    const offstage::Stats stats = pool_.stats();
    expect(stats.completed + stats.failed + stats.canceled == submitted_, "the counts are off");
    expect(stats.queued + stats.active == 0 && stats.idle == stats.workers, "the pool is not idle");
  }

 private:
  static constexpr std::size_t most_recent = 40;
  static constexpr std::int64_t most_open = 200;

  struct Entry {
    explicit Entry(Findings& its_findings) : findings(its_findings) { ++findings.callbacks_held; }
    Entry(const Entry&) = delete;
    ~Entry() { --findings.callbacks_held; }

    Findings& findings;
    offstage::JobId id = 0;
    Triangle::Request request{};
    int retries = 0;
    bool canceled = false;
    bool delivered = false;
  };

  void expect(bool holds, const std::string& otherwise) {
    if (!holds) findings_.faults.push_back(otherwise);
  }

  void pump_down_to(std::int64_t open) {
    if (stalled_) return;
    try {
      pump_until(pool_, [&] { return open_ <= open; });
    } catch (const std::runtime_error&) {
      stalled_ = true;
      expect(false, "the pool stalled");
    }
  }

  void submit() {
    if (open_ == most_open) pump_down_to(most_open / 2);
    const auto entry = std::make_shared<Entry>(findings_);
    // A few are long enough for a cancel or a death to find them running.
    const int up_to = static_cast<int>(random_() % 16 == 0 ? 500 : random_() % 5);
    entry->request = {.up_to = up_to, .fail_at = random_() % 6 == 0 ? up_to : 0};
    entry->retries = random_() % 4 == 0 ? 1 : 0;
    auto job = pool_.submit<Triangle>(entry->request, {.priority = static_cast<int>(random_() % 5),
                                                       .retries = entry->retries,
                                                       .blocking = random_() % 8 == 0});
    entry->id = job.id();
    job.then([this, entry](const Result<int>& result) { check(*entry, result); });
    ++submitted_;
    ++open_;
    ++findings_.jobs;
    if (recent_.size() == most_recent) recent_.pop_front();
    recent_.emplace_back(std::move(job), entry);
  }

  void check(Entry& entry, const Result<int>& result) {
    const std::string name = "job " + std::to_string(entry.id);
    if (std::exchange(entry.delivered, true)) {
      ++findings_.double_settled;
      return expect(false, name + " settled twice");
    }
    --open_;
    expect(allows(entry, result),
           name + (result ? " gave " + std::to_string(*result) : ": " + result.error().message));
  }

  bool allows(const Entry& entry, const Result<int>& result) {
    const std::string found = outcome(result);
    if (entry.canceled) return found == "canceled";
    if (found == "terminated") return pool_.terminated();
    if (found == "worker_died") {
      ++findings_.jobs_killed;
      return (deaths_to_spend_ -= 1 + entry.retries) >= 0;
    }
    if (entry.request.fail_at != 0) return found == "task_failed";
    return result == entry.request.up_to * (entry.request.up_to + 1) / 2;
  }

  Findings& findings_;
  std::mt19937 random_;
  std::uint64_t submitted_ = 0;
  std::int64_t open_ = 0;
  int deaths_to_spend_ = 0;
  bool stalled_ = false;
  std::deque<std::pair<offstage::Job<int>, std::shared_ptr<Entry>>> recent_;
  offstage::Pool pool_;
};

}  // namespace test
