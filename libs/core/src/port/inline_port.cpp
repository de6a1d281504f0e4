#include "port/inline_port.hpp"

#include <atomic>
#include <optional>

#include "port/host.hpp"
#include "port/port_worker.hpp"

namespace offstage {
namespace detail {
namespace {

/// A real host, one turn at a time on the owning thread.
class InlinePort final : public Port, private Waker {
 public:
  InlinePort(Registry registry, Environment environment, SkipsTurn skips_turn)
      : registry_(std::move(registry)),
        environment_{std::move(environment.clock), std::move(environment.log), this},
        skips_turn_(std::move(skips_turn)) {}

  void start(PortOwner& owner) override {
    owner_ = &owner;
    alive_ = true;
    notify();
  }

  void notify() override { owner_->request_poll(Milliseconds(0)); }

  void kill() override {
    killed_.store(true);
    notify();
  }

  void terminate(Milliseconds /*grace*/) override {
    // The owner has cancelled what is in flight, so one more step ends it.
    if (host_) {
      receive_all();
      host_->step();
    }
    host_.reset();
    alive_ = false;
  }

  Polled poll() override {
    const bool killed = killed_.exchange(false);
    if (!alive_) return Polled::idle;
    if (killed) return die("it was killed");
    try {
      if (!host_) {
        host_.emplace(
            registry_, environment_,
            [this](Message message) { owner_->on_message(std::move(message)); }, nullptr,
            Host::Distance::inlined);
      }
    } catch (...) {
      return die(caught_error().message);
    }
    const Polled received = receive_all() ? Polled::worked : Polled::idle;
    const bool sits_out = skips_turn_ && host_->has_jobs() && skips_turn_();
    const Polled polled = sits_out ? Polled::paused : std::max(received, host_->step());
    owner_->request_poll(polled == Polled::idle ? host_->idle_time() : Milliseconds(0));
    return polled;
  }

 private:
  void wake() override { notify(); }

  bool receive_all() {
    bool any = false;
    for (; auto message = owner_->next_message(); any = true) host_->receive(std::move(*message));
    return any;
  }

  Polled die(std::string reason) {
    host_.reset();
    alive_ = false;
    owner_->on_death(std::move(reason));
    return Polled::worked;
  }

  const Registry registry_;
  const Environment environment_;
  const SkipsTurn skips_turn_;
  PortOwner* owner_ = nullptr;
  bool alive_ = false;
  std::atomic<bool> killed_ = false;
  std::optional<Host> host_;
};

}  // namespace

Workers inline_workers(Registry registry, std::function<SkipsTurn(int index)> make_skips_turn) {
  auto make = [registry = std::move(registry),
               make_skips_turn = std::move(make_skips_turn)](const WorkerResources& resources) {
    return std::make_unique<InlinePort>(
        registry, Environment{resources.options.clock, resources.options.log},
        make_skips_turn ? make_skips_turn(resources.lane.index) : nullptr);
  };
  return port_workers(std::move(make), {.runs_in_pump = true});
}

}  // namespace detail

Workers inlined(Registry registry) { return detail::inline_workers(std::move(registry), nullptr); }

}  // namespace offstage
