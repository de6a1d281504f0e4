#include <atomic>
#include <optional>

#include "offstage/workers.hpp"
#include "port/host.hpp"
#include "port/port_worker.hpp"

namespace offstage {
namespace detail {
namespace {

/// A real host, one turn at a time on the owning thread.
class InlinePort final : public Port {
 public:
  InlinePort(Registry registry, Environment environment)
      : registry_(std::move(registry)), environment_(std::move(environment)) {}

  void start(PortOwner& owner) override {
    owner_ = &owner;
    alive_ = true;
    notify();
  }

  void notify() override { owner_->request_poll(); }

  void kill() override {
    killed_.store(true);
    notify();
  }

  void terminate(Milliseconds /*grace*/) override {
    // The owner has cancelled what is in flight, so one more turn ends it.
    while (host_ && poll() != Polled::idle) {
    }
    host_.reset();
    alive_ = false;
  }

  Polled poll() override {
    const bool killed = killed_.exchange(false);
    if (!alive_) return Polled::idle;
    if (killed) {
      host_.reset();
      alive_ = false;
      owner_->on_death("it was killed");
      return Polled::worked;
    }
    if (!host_) {
      host_.emplace(registry_, environment_,
                    [this](Message message) { owner_->on_message(std::move(message)); });
    }
    Polled polled = Polled::idle;
    while (auto message = owner_->next_message()) {
      host_->receive(std::move(*message));
      polled = Polled::worked;
    }
    polled = std::max(polled, host_->step());
    if (polled != Polled::idle) notify();
    return polled;
  }

 private:
  const Registry registry_;
  const Environment environment_;
  PortOwner* owner_ = nullptr;
  bool alive_ = false;
  std::atomic<bool> killed_ = false;
  std::optional<Host> host_;
};

}  // namespace
}  // namespace detail

Workers inlined(Registry registry) {
  return detail::port_workers(
      [registry = std::move(registry)](const detail::WorkerSeat& seat) {
        return std::make_unique<detail::InlinePort>(
            registry, detail::Environment{seat.options.clock, seat.options.log});
      },
      true);
}

}  // namespace offstage
