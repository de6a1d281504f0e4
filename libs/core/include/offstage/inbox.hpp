#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "offstage/clock.hpp"

namespace offstage {
namespace detail {

class InboxCore;
struct InboxAccess;

}  // namespace detail

struct InboxOptions {
  /// Says that a `pump` has something to do, once between pumps. Any thread may call it, the
  /// owner's included, so it should only post an event or set a flag.
  std::function<void()> wake{};
  /// Measures the budget of `pump`.
  Clock clock = steady_milliseconds;
};

/// The order in which a pump delivers.
enum class Delivery : std::uint8_t {
  oldest_first,
  /// Jobs of a higher priority first, and equals oldest first.
  by_priority,
};

/// Where finished work waits for its owner. Give one to several pools, and a frame pumps once.
/// Copies are the same inbox. It belongs to the thread that made it, until another takes it.
class Inbox {
 public:
  explicit Inbox(InboxOptions options = {});
  Inbox(const Inbox& other) noexcept;
  Inbox& operator=(const Inbox& other) noexcept;
  ~Inbox();

  /// Runs the callbacks of what has finished so far, in that order, until `budget` is spent, and
  /// returns how many jobs it delivered. It never waits, and delivers at least one thing if it can.
  /// A callback's exception passes through, and leaves the rest for the next call.
  std::size_t pump(Milliseconds budget = forever, Delivery order = Delivery::oldest_first) const;

  /// Blocks until `pump` has something to do, or for `timeout` of real time. True if it has.
  bool wait(Milliseconds timeout = forever) const;

  /// Makes the calling thread the owner of this, and of all its pools, services, jobs and scopes.
  /// The old owner must be done with them, as a join or a mutex ensures. If it may still drop a
  /// Job, it calls `release_ownership` first.
  void take_ownership() const;
  /// Leaves it with no owner. Workers go on meanwhile.
  void release_ownership() const;

 private:
  friend detail::InboxAccess;
  detail::InboxCore* core_;
  /// False for a copy inside one of the inbox's own callbacks or coroutines.
  bool holds_open_;
};

}  // namespace offstage
