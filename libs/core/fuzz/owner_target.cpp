// Whatever a worker says, each of its pool's jobs settles exactly once, and the counts add up.

#include <offstage/test_kit.hpp>

#include "port/port_worker.hpp"
#include "samples.hpp"

namespace fuzz {
namespace {

/// A worker that says what it is told to.
class Mouthpiece final : public Port {
 public:
  void say(Message message) {
    if (owner_ == nullptr) return;
    owner_->on_message(std::move(message));
    while (owner_->next_message()) {
    }
    if (std::exchange(killed_, false)) std::exchange(owner_, nullptr)->on_death("it was killed");
  }

 private:
  void start(PortOwner& owner) override { owner_ = &owner; }
  void notify() override {}
  void kill() override { killed_ = true; }
  void terminate(Milliseconds /*grace*/) override {}

  PortOwner* owner_ = nullptr;
  bool killed_ = false;
};

}  // namespace

std::vector<Bytes> seeds() {
  std::vector<Bytes> all;
  for (Sample& sample : samples()) {
    const Bytes payload = encoded(std::move(sample)).bytes;
    all.push_back(join({envelope::Ready{{}, envelope::protocol}, envelope::Progress{1, 1, 2},
                        envelope::Success{1, payload, 1}, envelope::Event{"event", 1, {}, payload},
                        envelope::Failure{2, {ErrorCode::task_failed, "why"}}}));
  }
  return all;
}

bool check(Input input) {
  Mouthpiece* worker = nullptr;
  const auto make = [&](const WorkerResources& /*resources*/) {
    auto port = std::make_unique<Mouthpiece>();
    worker = port.get();
    return port;
  };
  test_kit::ManualClock clock;
  Pool pool(port_workers(make, {.runs_in_pump = true}),
            {.workers = 1,
             .clock = clock,
             .log = {},
             .send_ahead = input.size() % 2 == 0 ? std::optional(1) : std::nullopt});

  std::array<int, 4> settlings{};
  for (int& count : settlings) {
    pool.submit<Mirror>(Tree{}, {.retries = 1})
        .on_progress([&count](Progress) { require(count == 0, "no progress follows a result"); })
        .then([&count](const Result<Sample>& /*result*/) { ++count; });
  }
  for (Message& message : split(input)) {
    worker->say(std::move(message));
    clock.advance(std::chrono::seconds(1));
    pool.pump();
  }
  pool.terminate();

  for (const int count : settlings) require(count == 1, "each job settles exactly once");
  const Stats stats = pool.stats();
  require(stats.completed + stats.failed + stats.canceled == settlings.size() && stats.active == 0,
          "the counts add up");
  return stats.completed != 0;
}

}  // namespace fuzz
