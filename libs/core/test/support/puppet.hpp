#pragma once

// A worker that a test plays by hand.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "port/port_worker.hpp"
#include "support/helpers.hpp"
#include "support/tasks.hpp"

namespace test {

using namespace offstage;
namespace envelope = detail::envelope;

class Puppet final : public Port {
 public:
  void start(PortOwner& its_owner) override {
    owner = &its_owner;
    ++starts;
  }
  void notify() override {
    if (on_notify) std::exchange(on_notify, nullptr)();
  }
  void kill() override { ++kills; }
  void terminate(Milliseconds /*grace*/) override {}

  void say(const envelope::Any& what) const { owner->on_message({envelope::write(what)}); }
  void greet() const { say(envelope::Ready{{}, envelope::protocol, stepped, recalls}); }
  void answer(JobId job, int small_number, double run_ms = 0) const {
    const std::array payload{static_cast<std::byte>(small_number)};
    say(envelope::Success{job, payload, run_ms});
  }

  /// What the pool has to send, as "run 1", "hurry 1", "recall 1", "cancel 1", "share" and
  /// "forget".
  std::vector<std::string> hear() const {
    std::vector<std::string> heard;
    while (const auto message = owner->next_message()) {
      const auto read = envelope::read(message->bytes).value();
      if (const auto* request = std::get_if<envelope::Request>(&read)) {
        heard.push_back("run " + std::to_string(request->job));
      } else if (const auto* hurry = std::get_if<envelope::Hurry>(&read)) {
        heard.push_back("hurry " + std::to_string(hurry->job));
      } else if (const auto* recall = std::get_if<envelope::Recall>(&read)) {
        heard.push_back("recall " + std::to_string(recall->job));
      } else if (const auto* cancel = std::get_if<envelope::Cancel>(&read)) {
        heard.push_back("cancel " + std::to_string(cancel->job));
      } else {
        heard.emplace_back(std::holds_alternative<envelope::Share>(read) ? "share" : "forget");
      }
    }
    return heard;
  }

  PortOwner* owner = nullptr;
  std::vector<std::string> stepped;
  bool recalls = false;
  std::function<void()> on_notify;
  int starts = 0;
  int kills = 0;
};

class CustomPort : public testing::Test {
 protected:
  /// With no alarm thread, so that time passes only in `pass`.
  Pool make_pool(PoolOptions options = {.workers = 1}) {
    options.clock = time.clock();
    options.log = book.log();
    const auto make = [this](const detail::WorkerResources&) {
      auto port = std::make_unique<Puppet>();
      puppets.push_back(port.get());
      return port;
    };
    return Pool(detail::port_workers(make, traits), options);
  }
  Puppet& worker() { return *puppets.at(0); }
  void pass(Pool& pool, double ms) {
    time.advance(ms);
    pool.pump();
  }
  void replace_worker(Pool& pool) {
    worker().owner->on_death("signal 9");
    pass(pool, 1000);
    worker().greet();
  }

  detail::PortTraits traits{.runs_in_pump = true};
  LogBook book;
  FakeClock time;
  std::vector<Puppet*> puppets;
};

}  // namespace test
