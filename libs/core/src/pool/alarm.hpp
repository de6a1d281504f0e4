#pragma once

#include <functional>
#include <memory>

#include "offstage/clock.hpp"

namespace offstage::detail {

/// Enforces time limits while the owner is not pumping. Each platform has its own.
class Alarm {
 public:
  /// Does what is due, and returns the time until it should be called again.
  using Check = std::function<Milliseconds()>;

  virtual ~Alarm() = default;
  /// Has the check made soon, and never inside this call. Any thread may call it.
  virtual void rearm() = 0;
  /// False until a `rearm` has got what it needs, such as a thread. `pump` makes the checks then.
  virtual bool is_running() const { return true; }
  /// Waits for a check in progress. None follows.
  virtual void stop() = 0;
  /// If so, replies wait while the owner is busy, and all that were waiting at one check are heard
  /// before the next.
  virtual bool shares_the_owners_thread() const { return false; }
};

/// It costs nothing until the first `rearm`.
std::unique_ptr<Alarm> make_alarm(Alarm::Check check);

}  // namespace offstage::detail
