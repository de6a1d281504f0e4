// Jobs made of jobs, in seeded random orders, beside a model of what each may come to. Callbacks
// and coroutines do as much as the frame does. It uses the public API alone.

#include <gtest/gtest.h>

#include <deque>
#include <numeric>
#include <offstage/test_kit.hpp>
#include <random>
#include <set>
#include <thread>

#include "support/helpers.hpp"
#include "support/tasks.hpp"

namespace test::composition {
namespace {

using namespace offstage;

/// The model of one job.
struct Node {
  /// What it gives if nothing goes wrong, unless it or a part is doomed.
  int value = 0;
  bool is_doomed = false;
  std::vector<const Node*> parts{};
  /// The errors that have been given a cause in this job itself.
  std::set<ErrorCode> excuses{};
  bool must_be_canceled = false;
  bool callback_may_be_dropped = false;
  bool callback_must_be_dropped = false;
  /// It may wait for a promise, or for a coroutine that is further up the stack.
  bool needs_the_owner = false;

  /// Held once it has a callback, unless another thread has dropped it.
  Job<int> job{};
  bool is_watched = false;
  int calls = 0;

  bool has_any(const std::function<bool(const Node&)>& holds) const {
    return holds(*this) ||
           std::ranges::any_of(parts, [&](const Node* part) { return part->has_any(holds); });
  }

  void check(const Result<int>& result) const {
    if (must_be_canceled) {
      EXPECT_EQ(outcome(result), "canceled");
    } else if (result) {
      EXPECT_FALSE(has_any(&Node::is_doomed));
      EXPECT_EQ(*result, value);
    } else {
      const ErrorCode code = result.error().code;
      EXPECT_TRUE(has_any([&](const Node& node) { return node.excuses.contains(code); }))
          << "nothing caused " << result.error().message;
    }
  }

  void note_cancel() {
    excuses.insert(ErrorCode::canceled);
    must_be_canceled |= job && !job.settled();
  }
};

/// A job whose result nobody has claimed.
struct Loose {
  Job<int> job;
  Node* node;
};

/// Fails each request for an odd number, so that a chain moves on.
struct EvenSource {
  const Inbox* inbox;

  static std::string_view kind() { return "even"; }
  static bool available() { return true; }
  Job<int> submit(const Triangle::Request& request) const {
    Job<int> job;
    Promise promise(*inbox, job);
    if (request.up_to % 2 == 0) promise.settle(request.up_to * (request.up_to + 1) / 2);
    return job;
  }
};

class World {
 public:
  World(unsigned seed, Workers workers)
      : random_(seed), workers_(std::move(workers)), has_capacity_(seed % 5 == 0) {
    for (Station& station : stations_) replace_pool(station);
    chain_.add(EvenSource{&inbox_});
    chain_.add(LastSource{this});
  }

  void run() {
    while (actions_left_ > 0) act();
    while (!promises_.empty()) end_a_promise();
    for (Station& station : stations_) station.pool->drain();
    while (inbox_.wait(0ms) || open_jobs() != 0) inbox_.pump();
    for (Station& station : stations_) station.pool->drain();

    for (Loose& each : loose_) {
      ASSERT_TRUE(each.job.settled());
      each.node->check(each.job.get());
    }
    for (const Node& node : nodes_) {
      if (!node.is_watched) continue;
      EXPECT_TRUE(!node.job || node.job.settled());
      EXPECT_TRUE(node.calls == 1 ||
                  (node.calls == 0 && node.has_any(&Node::callback_may_be_dropped)))
          << node.calls << " calls";
    }
    EXPECT_EQ(probe_.use_count(), 1) << "a callback or a coroutine's frame was kept";
  }

 private:
  struct Station {
    std::unique_ptr<Pool> pool;
    std::vector<Node*> nodes;
    Node* key_holder = nullptr;
    bool needs_the_owner = false;
  };
  struct Guarded {
    Scope scope;
    std::vector<Node*> nodes;
  };
  struct Promised {
    Promise<int> promise;
    Node* node;
  };
  /// Whichever pool is now the first. The chain's jobs stand for their requests in the model.
  struct LastSource {
    World* world;

    static std::string_view kind() { return "pool"; }
    static bool available() { return true; }
    Job<int> submit(const Triangle::Request& request) const {
      return world->stations_[0].pool->submit<Triangle>(request);
    }
  };

  static int triangle(int up_to) { return up_to * (up_to + 1) / 2; }
  int below(std::size_t limit) { return static_cast<int>(random_() % limit); }
  Station& any_station() { return stations_[below(stations_.size())]; }

  std::size_t open_jobs() const {
    std::size_t open = 0;
    for (const Station& station : stations_) {
      const Stats stats = station.pool->stats();
      open += stats.queued + stats.active;
    }
    const auto is_open = [](const auto& each) { return each.job && !each.job.settled(); };
    return open + std::ranges::count_if(nodes_, is_open) + std::ranges::count_if(loose_, is_open);
  }

  Node& add_node(int value, std::vector<const Node*> parts = {}) {
    return nodes_.emplace_back(Node{.value = value, .parts = std::move(parts)});
  }

  /// Enters a job of that pool in the model, and chooses its options.
  JobOptions enter(Station& station, Node& node) {
    station.nodes.push_back(&node);
    JobOptions options{.priority = below(3), .blocking = below(6) == 0};
    if (has_capacity_) node.excuses.insert(ErrorCode::queue_full);
    if (station.pool->terminated()) node.excuses.insert(ErrorCode::terminated);
    if (below(12) == 0) {
      options.deadline = 3ms;
      node.excuses.insert(ErrorCode::timed_out);
    }
    if (below(8) == 0) {
      options.key = "key";
      if (Node* older = std::exchange(station.key_holder, &node)) older->note_cancel();
    }
    return options;
  }

  Loose leaf() {
    const Triangle::Request request{.up_to = 1 + below(4), .fail_at = below(16) == 0 ? 1 : 0};
    Node& node = add_node(triangle(request.up_to));
    node.is_doomed = request.fail_at != 0;
    if (node.is_doomed) node.excuses.insert(ErrorCode::task_failed);
    Station& station = any_station();
    return {station.pool->submit<Triangle>(request, enter(station, node)), &node};
  }

  Loose plain_leaf(Station& station) {
    Node& node = add_node(triangle(2));
    station.nodes.push_back(&node);
    if (has_capacity_) node.excuses.insert(ErrorCode::queue_full);
    if (station.pool->terminated()) node.excuses.insert(ErrorCode::terminated);
    return {station.pool->submit<Triangle>({2}), &node};
  }

  Loose take() {
    if (loose_.empty()) return leaf();
    std::swap(loose_[below(loose_.size())], loose_.back());
    Loose taken = std::move(loose_.back());
    loose_.pop_back();
    return taken;
  }

  /// Awaits the parts one after another, and acts in between.
  // NOLINTNEXTLINE(performance-unnecessary-value-param): the frame is to hold the copies
  Job<int> in_turn(Inbox /*inbox*/, std::vector<Loose> parts, std::shared_ptr<int> /*kept*/) {
    int sum = 0;
    for (Loose& part : parts) {
      const Result<int> result = co_await part.job;
      part.node->check(result);
      if (!result) co_return result;
      sum += *result;
      if (sum != *result) act();
    }
    co_return sum;
  }

  /// Awaits the parts together, in a scope of its own or as they are.
  // NOLINTNEXTLINE(performance-unnecessary-value-param)
  static Job<int> together(const Inbox& inbox, std::vector<Job<int>> parts, bool is_scoped,
                           std::shared_ptr<int> /*kept*/) {
    Scope scope;
    for (Job<int>& part : parts) {
      if (is_scoped) scope.add(part);
    }
    auto all = when_all(inbox, std::move(parts));
    const auto values = co_await all;
    if (!values) co_return Unexpected(values.error());
    co_return std::reduce(values->begin(), values->end());
  }

  static Job<int> pass_on(const Inbox& /*inbox*/, Job<int> job) { co_return co_await job; }

  Loose transformed() {
    Loose part = take();
    Node& node = add_node(part.node->value + 1, {part.node});
    node.needs_the_owner = true;
    return {part.job.transform([this, kept = probe_](int value) { return act(), value + 1; }),
            &node};
  }

  Node& add_sum(const std::vector<Loose>& parts) {
    Node& node = add_node(0);
    node.needs_the_owner = true;
    for (const Loose& part : parts) {
      node.parts.push_back(part.node);
      node.value += part.node->value;
    }
    return node;
  }

  Loose sequence() {
    std::vector<Loose> parts(3);
    for (Loose& part : parts) part = take();
    Node& node = add_sum(parts);
    return {in_turn(inbox_, std::move(parts), probe_), &node};
  }

  Loose fan_in(bool is_wide) {
    std::vector<Loose> parts(is_wide ? 300 : below(4));
    for (Loose& part : parts) part = is_wide ? plain_leaf(any_station()) : take();
    Node& node = add_sum(parts);
    std::vector<Job<int>> jobs(parts.size());
    std::ranges::transform(parts, jobs.begin(), [](Loose& part) { return std::move(part.job); });
    return {together(inbox_, std::move(jobs), is_wide, probe_), &node};
  }

  Loose deep() {
    Loose part = take();
    for (int link = 0; link < 300; ++link) part.job = pass_on(inbox_, std::move(part.job));
    Node& node = add_node(part.node->value, {part.node});
    node.needs_the_owner = part.node->needs_the_owner;
    return {std::move(part.job), &node};
  }

  Loose dependent() {
    // A drain further up the stack would wait for ever for what only the owner can finish.
    Loose first = drains_ == 0 ? take() : leaf();
    Loose second = drains_ == 0 ? take() : leaf();
    Node& node =
        add_node(triangle((first.node->value + second.node->value) % 5), {first.node, second.node});
    Station& station = any_station();
    station.needs_the_owner |= node.has_any(&Node::needs_the_owner);
    const auto request = [kept = probe_](int a, int b) { return Triangle::Request{(a + b) % 5}; };
    const JobOptions options = enter(station, node);
    return {after(std::move(first.job), std::move(second.job))
                .submit<Triangle>(*station.pool, request, options),
            &node};
  }

  Loose chained() {
    const int up_to = below(4);
    Node& node = add_node(triangle(up_to));
    if (up_to % 2 != 0) {
      // It reaches a pool at a moment that the model does not know.
      node.excuses = {ErrorCode::queue_full, ErrorCode::terminated};
      node.callback_may_be_dropped = true;
    }
    const bool has_key = below(3) == 0;
    if (Node* older = has_key ? std::exchange(chain_key_holder_, &node) : nullptr)
      older->note_cancel();
    return {chain_.submit({up_to}, {.key = has_key ? "key" : ""}), &node};
  }

  Loose promised() {
    Loose made{{}, &add_node(below(10))};
    made.node->needs_the_owner = true;
    promises_.push_back({Promise(inbox_, made.job), made.node});
    return made;
  }

  Loose make() {
    const int dice = below(64);
    if (dice < 8) return sequence();
    if (dice < 16) return fan_in(false);
    if (dice < 26) return dependent();
    if (dice < 32) return chained();
    if (dice < 38) return promised();
    if (dice == 38) return fan_in(true);
    if (dice > 57) return transformed();
    if (dice == 57) return {ready_job(inbox_, 5), &add_node(5)};
    return dice == 39 ? deep() : leaf();
  }

  void watch(Loose watched, const std::function<void()>& afterwards) {
    Node& node = *watched.node;
    node.job = std::move(watched.job);
    node.is_watched = true;
    node.job.on_progress([this, kept = probe_](Progress) { act(); });
    node.job.then([&node, afterwards, inbox = inbox_, kept = probe_](const Result<int>& result) {
      EXPECT_FALSE(node.callback_must_be_dropped);
      ++node.calls;
      node.check(result);
      afterwards();
    });
    watched_.push_back(&node);
  }

  void meddle(Node& node) {
    const int dice = below(8);
    if (dice < 4) return node.job.reprioritize(below(3));
    if (dice == 4) return std::thread([dropped = std::move(node.job)] {}).join();
    if (node.job) node.note_cancel();
    node.job.cancel();
  }

  void end_a_promise() {
    Promised ended = std::move(promises_.back());
    promises_.pop_back();
    ended.promise.progress(1, 2);
    if (below(4) != 0) return ended.promise.settle(ended.node->value);
    ended.node->is_doomed = true;
    ended.node->excuses.insert(ErrorCode::unavailable);
  }

  void clear_scope(Guarded& guarded) {
    for (Node* node : std::exchange(guarded.nodes, {})) {
      node->note_cancel();
      node->callback_may_be_dropped = node->callback_must_be_dropped = true;
    }
    guarded.scope.clear();
  }

  static void terminate(Station& station) {
    for (Node* node : station.nodes) node->excuses.insert(ErrorCode::terminated);
    station.pool->terminate();
  }

  void replace_pool(Station& station) {
    PoolOptions options{.workers = 2, .inbox = &inbox_, .clock = clock_, .log = {}};
    if (has_capacity_) options.capacity = 6;
    const Station old = std::exchange(station, {std::make_unique<Pool>(workers_, options)});
    for (Node* node : old.nodes) {
      node->excuses.insert({ErrorCode::terminated, ErrorCode::canceled});
      node->callback_may_be_dropped = true;
      node->callback_must_be_dropped |= node->is_watched;
    }
    for (Node& node : nodes_) {
      if (node.callback_may_be_dropped) node.excuses.insert(ErrorCode::canceled);
    }
  }

  void drain(Station& station) {
    if (station.needs_the_owner) return;
    ++drains_;
    station.pool->drain();
    --drains_;
  }

  void act_rarely() {
    const int dice = below(12);
    if (dice < 4) return clear_scope(scopes_[below(scopes_.size())]);
    if (dice < 6) return drain(any_station());
    if (dice < 8) return replace_pool(any_station());
    if (dice == 8) return terminate(any_station());
    if (dice == 9) {
      Station& station = any_station();
      for (int job = 0; job < 100; ++job)
        watch(plain_leaf(station), [this] { inbox_.pump(), act(); });
      return;
    }
    Loose got = leaf();
    got.node->check(got.job.get());
  }

  void act() {
    if (--actions_left_ < 0) return;
    const int dice = below(40);
    if (dice < 14) {
      Loose made = make();
      if (below(6) == 0) {
        Guarded& guarded = scopes_[below(scopes_.size())];
        guarded.scope.add(made.job);
        guarded.nodes.push_back(made.node);
      }
      loose_.push_back(std::move(made));
    } else if (dice < 21) {
      watch(take(), [this] { act(); });
    } else if (dice < 24 && !watched_.empty()) {
      meddle(*watched_[watched_.size() - 1 - below(std::min<std::size_t>(watched_.size(), 4))]);
    } else if (dice < 27 && !promises_.empty()) {
      end_a_promise();
    } else if (dice == 27 || dice == 28) {
      act_rarely();
    } else if (dice == 30) {
      any_station().pool->post([kept = probe_] {}, {.priority = below(3)});
    } else if (dice == 29) {
      clock_.advance(2ms);
    } else {
      const Delivery order = below(3) == 0 ? Delivery::by_priority : Delivery::oldest_first;
      inbox_.pump(below(2) == 0 ? 0ms : forever, order);
    }
  }

  std::mt19937 random_;
  Workers workers_;
  bool has_capacity_;
  int actions_left_ = 400;
  int drains_ = 0;
  std::shared_ptr<int> probe_ = std::make_shared<int>();
  test_kit::ManualClock clock_;
  Inbox inbox_;
  std::deque<Node> nodes_;
  std::array<Station, 2> stations_;
  SourceChain<Triangle::Request, int> chain_{inbox_};
  Node* chain_key_holder_ = nullptr;
  std::array<Guarded, 3> scopes_;
  std::vector<Promised> promises_;
  std::vector<Loose> loose_;
  std::vector<Node*> watched_;
};

/// With `--gtest_shuffle --gtest_repeat=N`, each round takes other seeds.
void run_worlds(unsigned count, const std::function<Workers(unsigned seed)>& workers) {
  const bool is_shuffled = GTEST_FLAG_GET(shuffle);
  const unsigned first = is_shuffled ? testing::UnitTest::GetInstance()->random_seed() * count : 0;
  for (unsigned seed = first; seed < first + count && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    World(seed, workers(seed)).run();
  }
}

TEST(CompositionModel, HoldsInShuffledOrders) {
  run_worlds(60, [](unsigned seed) { return test_kit::shuffled(tasks(), seed); });
}

TEST(CompositionModel, HoldsWhenAJobThatADeepPumpFoundOverdueGetsACallback) {
  constexpr unsigned seed = 1641406;
  World(seed, test_kit::shuffled(tasks(), seed)).run();
}

TEST(CompositionModel, HoldsOnThreads) {
  run_worlds(40, [](unsigned /*seed*/) { return threads(tasks()); });
}

}  // namespace
}  // namespace test::composition
