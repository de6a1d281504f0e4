// Jobs made of jobs, in seeded random orders, with callbacks that do as much as the frame does.

#include <gtest/gtest.h>

#include <deque>
#include <offstage/test_kit.hpp>
#include <random>

#include "support/helpers.hpp"
#include "support/tasks.hpp"

namespace test {
namespace {

using offstage::Inbox;
using offstage::Job;
using offstage::JobOptions;
using offstage::Pool;
using offstage::Promise;
using offstage::Scope;
using offstage::Workers;

class Tangle {
 public:
  Tangle(unsigned seed, Workers workers, bool may_silence)
      : random_(seed), workers_(std::move(workers)), may_silence_(may_silence) {
    for (auto& pool : pools_) replace(pool);
  }

  void run() {
    while (actions_left_ > 0) act();
    promises_.clear();
    for (auto& pool : pools_) pool->terminate();
    for (auto& pool : retired_) pool->terminate();
    while (inbox_.wait(0ms)) inbox_.pump();

    for (const Job<int>& job : loose_) EXPECT_TRUE(job.settled());
    for (const Watched& each : watched_) {
      EXPECT_TRUE(each.job.settled());
      EXPECT_TRUE(each.calls == 1 || (may_silence_ && each.calls == 0)) << each.calls;
    }
    EXPECT_EQ(probe_.use_count(), 1) << "a callback or a coroutine's frame was kept";
  }

 private:
  struct Watched {
    Job<int> job;
    int calls = 0;
    bool must_be_canceled = false;
  };

  std::size_t below(std::size_t limit) { return random_() % limit; }
  Pool& any_pool() { return *pools_[below(pools_.size())]; }
  Scope& any_scope() { return scopes_[below(scopes_.size())]; }

  void replace(std::unique_ptr<Pool>& pool) {
    pool = std::make_unique<Pool>(
        workers_, offstage::PoolOptions{
                      .workers = 2, .capacity = 6, .inbox = &inbox_, .clock = clock_, .log = {}});
  }

  JobOptions any_options() {
    return {.priority = static_cast<int>(below(3)),
            .deadline = below(6) == 0 ? 3ms : offstage::forever,
            .key = below(5) == 0 ? "key" : ""};
  }

  Job<int> leaf() {
    const Triangle::Request request{.up_to = 2, .fail_at = static_cast<int>(below(8))};
    Pool& pool = any_pool();
    return pool.submit<Triangle>(request, any_options());
  }

  /// A job whose result nobody has claimed.
  Job<int> take() {
    if (loose_.empty()) return leaf();
    std::swap(loose_[below(loose_.size())], loose_.back());
    Job<int> job = std::move(loose_.back());
    loose_.pop_back();
    return job;
  }

  /// It awaits only older jobs and fresh ones, so never itself.
  Job<int> script(const Inbox& /*inbox*/, Job<int> older, std::shared_ptr<int> kept) {
    Scope local;
    std::ignore = co_await local.add(leaf());
    act();
    std::ignore = co_await when_all(std::move(older), leaf());
    act();
    std::ignore = co_await any_scope().add(leaf());
    act();
    co_return *kept;
  }

  Job<int> make() {
    switch (below(5)) {
      case 0:
        return script(inbox_, take(), probe_);
      case 1: {
        Job<int> first = take();
        auto inputs = after(std::move(first), take());
        const auto request = [kept = probe_](int, int) { return Triangle::Request{*kept}; };
        Pool& pool = any_pool();
        return std::move(inputs).submit<Triangle>(pool, request, any_options());
      }
      case 2: {
        Job<int> job;
        promises_.emplace_back(inbox_, job);
        return job;
      }
      default:
        return leaf();
    }
  }

  void watch(Job<int> job) {
    Watched& watched = watched_.emplace_back(std::move(job));
    watched.job.on_progress([this, kept = probe_](offstage::Progress) { act(); });
    watched.job.then([this, &watched, kept = probe_](const Result<int>& result) {
      ++watched.calls;
      EXPECT_TRUE(!watched.must_be_canceled || outcome(result) == "canceled") << outcome(result);
      act();
    });
  }

  void meddle(Watched& watched) {
    if (below(2) == 0) return watched.job.reprioritize(static_cast<int>(below(3)));
    watched.must_be_canceled |= !watched.job.settled();
    watched.job.cancel();
  }

  void disrupt() {
    const std::size_t how = below(may_silence_ ? 8 : 1);
    if (how > 1) return any_scope().clear();
    auto& pool = pools_[below(pools_.size())];
    if (how == 0) pool->terminate();
    if (!may_silence_) retired_.push_back(std::move(pool));
    replace(pool);
  }

  void act() {
    if (--actions_left_ < 0) return;
    const std::size_t dice = below(40);
    if (dice < 14) {
      Job<int> job = make();
      if (below(4) == 0) any_scope().add(job);
      loose_.push_back(std::move(job));
    } else if (dice < 21) {
      watch(take());
    } else if (dice < 25 && !watched_.empty()) {
      meddle(watched_[watched_.size() - 1 - below(std::min<std::size_t>(watched_.size(), 4))]);
    } else if (dice < 28 && !promises_.empty()) {
      promises_.back().progress(1, 2);
      if (below(3) != 0) promises_.back().settle(1);
      promises_.pop_back();
    } else if (dice == 28) {
      disrupt();
    } else if (dice == 29) {
      clock_.advance(2ms);
    } else {
      inbox_.pump(below(2) == 0 ? 0ms : offstage::forever);
    }
  }

  std::mt19937 random_;
  Workers workers_;
  /// Whether scopes are cleared and pools destroyed, which drops callbacks.
  bool may_silence_;
  int actions_left_ = 300;
  std::shared_ptr<int> probe_ = std::make_shared<int>(1);
  offstage::test_kit::ManualClock clock_;
  Inbox inbox_;
  std::array<std::unique_ptr<Pool>, 2> pools_;
  std::vector<std::unique_ptr<Pool>> retired_;
  std::array<Scope, 3> scopes_;
  std::vector<Promise<int>> promises_;
  std::vector<Job<int>> loose_;
  std::deque<Watched> watched_;
};

TEST(Tangle, SettlesEveryJobOnceAndKeepsNothing) {
  for (unsigned seed = 0; seed < 200 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    const bool on_threads = seed % 4 == 0;
    Tangle(seed, on_threads ? threads(tasks()) : offstage::test_kit::shuffled(tasks(), seed),
           seed % 3 != 0)
        .run();
  }
}

}  // namespace
}  // namespace test
