#pragma once

// The service of the conformance suite. Like its tasks, it shares no memory with a test.

#include <offstage/offstage.hpp>
#include <string>
#include <vector>

namespace test {

class Desk {
 public:
  /// Adds to the total, emits Changed, answers each Await that is now met, and gives the total.
  struct Add {
    static constexpr std::string_view name = "desk.add";
    static constexpr int version = 1;
    using Response = int;
    int amount = 0;
  };

  /// Answered with the total, once that is at least `total`. It reports progress while it waits.
  struct Await {
    static constexpr std::string_view name = "desk.await";
    static constexpr int version = 1;
    using Response = int;
    int total = 0;
  };

  /// Reports progress, then takes `steps` steps, or for ever with 0. True if it was interrupted.
  struct Think {
    static constexpr std::string_view name = "desk.think";
    static constexpr int version = 1;
    using Response = bool;
    int steps = 0;
  };

  /// Has the service tick `count` times, `every_ms` apart, with a Ticked each. The last answers.
  struct Metronome {
    static constexpr std::string_view name = "desk.metronome";
    static constexpr int version = 1;
    using Response = int;
    int count = 0;
    double every_ms = 0;
  };

  /// Takes a Reply, and mishandles it or answers at once.
  struct Fumble {
    static constexpr std::string_view name = "desk.fumble";
    static constexpr int version = 1;
    using Response = std::string;
    std::string how;
  };

  /// Gives the int in the handle, or -1.
  struct Unwrap {
    static constexpr std::string_view name = "desk.unwrap";
    static constexpr int version = 1;
    using Response = int;
    offstage::Handle handle;
  };

  struct Changed {
    static constexpr std::string_view name = "desk.changed";
    static constexpr int version = 1;
    offstage::Buffer<int> history;
  };

  struct Ticked {
    static constexpr std::string_view name = "desk.ticked";
    static constexpr int version = 1;
    int left;
  };

  using Requests = offstage::Requests<Add, Await, Think, Metronome, Fumble, Unwrap>;
  using Events = offstage::Events<Changed, Ticked>;

  /// Throws if `total` is negative.
  explicit Desk(int total);

  int handle(Add request, offstage::ServiceContext& context);
  void handle(Await request, offstage::Reply<int> reply);
  static offstage::Steps<bool> handle(Think request, offstage::ServiceContext& context);
  void handle(Metronome request, offstage::Reply<int> reply);
  static void handle(const Fumble& request, offstage::Reply<std::string> reply);
  static int handle(const Unwrap& request, offstage::ServiceContext& context);
  offstage::Milliseconds tick(offstage::ServiceContext& context);

 private:
  std::vector<int> history_;
  std::vector<std::pair<int, offstage::Reply<int>>> awaiting_;
  Metronome metronome_;
  std::optional<offstage::Reply<int>> metronome_reply_;
};

/// A Desk whose total starts at 100.
offstage::Registry desk();

}  // namespace test
