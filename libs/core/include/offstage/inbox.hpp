#pragma once

#include <cstddef>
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

/// Where finished work waits for its owner. Give one to several pools, and a frame pumps once.
/// Copies are the same inbox. It belongs to the thread that made it.
class Inbox {
 public:
  explicit Inbox(InboxOptions options = {});
  Inbox(const Inbox& other) noexcept;
  Inbox& operator=(const Inbox& other) noexcept;
  ~Inbox();

  /// Runs the callbacks of what has finished so far, oldest first, until `budget` is spent, and
  /// returns how many jobs it delivered. It never waits, and delivers at least one thing if it can.
  /// A callback's exception passes through, and leaves the rest for the next call.
  std::size_t pump(Milliseconds budget = forever) const;

  /// Blocks until `pump` has something to do, or for `timeout` of real time. True if it has.
  bool wait(Milliseconds timeout = forever) const;

 private:
  friend detail::InboxAccess;
  detail::InboxCore* core_;
  /// False for a copy inside one of the inbox's own callbacks or coroutines.
  bool holds_open_;
};

}  // namespace offstage
