#pragma once

#include <atomic>
#include <cstdint>

#include "job/parcel_list.hpp"
#include "offstage/clock.hpp"

namespace offstage::detail {

class Worker;

/// One worker, as the scheduler knows it. All but the atomic is under the scheduler's lock.
struct alignas(slot_alignment) Lane {
  enum class State : std::uint8_t {
    /// Has all the jobs it wants, or cannot take any.
    unavailable,
    /// Has no job, and will ask for one without being woken.
    searching,
    /// Has no job, and must be woken.
    asleep,
    /// Has a job and room for another, and must be woken.
    has_room,
  };

  Worker* worker = nullptr;
  std::uint16_t index = 0;
  State state = State::unavailable;
  bool given_up = false;
  /// The job before its last one went to a lane of a lower index. Its worker may read this.
  bool follows_senior = false;
  /// Oldest first. The first is running, and the rest were sent ahead.
  ParcelList held;
  std::size_t held_count = 0;
  double reminder_at = forever.count();

  /// `Worker::on_stop` is to be called once the lock is released.
  std::atomic<bool> stop_due = false;
};

}  // namespace offstage::detail
