#pragma once

#include <atomic>
#include <cstdint>
#include <limits>

#include "offstage/detail/task_info.hpp"

namespace offstage::detail {

class Worker;

/// One worker, as the scheduler knows it. Calls for one lane must not overlap.
struct alignas(slot_alignment) Lane {
  enum class State : std::uint8_t {
    /// Has all the jobs it wants, or cannot take any.
    busy,
    /// Has no job, and will ask for one without being woken.
    searching,
    /// Has no job, and must be woken.
    asleep,
    /// Has a job and room for another, and must be woken.
    has_room,
  };
  static constexpr int never_gives_way = std::numeric_limits<int>::max();

  Worker* worker = nullptr;
  std::uint16_t index = 0;
  std::atomic<State> state = State::busy;
  /// No other lane was waiting to be woken when this one last began to. For its own worker.
  bool was_first_asleep = false;
  std::atomic<bool> given_up = false;
  std::atomic<int> held = 0;
  /// It is to be woken for a job above this priority, if no worker is free.
  std::atomic<int> gives_way_above = never_gives_way;
};

}  // namespace offstage::detail
