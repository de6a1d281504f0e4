#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

#include "offstage/detail/task_info.hpp"
#include "offstage/result.hpp"

namespace offstage::detail {

class JobHome;
struct JobExtras;
struct JobRecord;

/// Whatever can wait in a queue or an inbox. It is in one list at a time, or in none.
struct QueueItem {
  QueueItem* next = nullptr;
  QueueItem* previous = nullptr;
  /// Null unless it is a job.
  const TaskInfo* task = nullptr;
};

/// Where a job is. docs/architecture.md draws the transitions, and job/state.hpp asserts them.
enum class JobState : std::uint8_t {
  /// Not submitted yet.
  draft,
  /// For the values of other jobs.
  waiting,
  queued,
  /// With a worker or a Promise, or made of jobs that are open.
  running,
  /// On its way to the owner, who can still cancel it.
  finished,
  /// It has settled as `timed_out`, but has not come back from its worker.
  overdue,
  /// It has settled, and only the owner has it.
  returned,
};

/// Why the pool or the owner ended a job, whatever its task has to say.
enum class Stop : std::uint8_t { none, canceled, deadline, run_limit, queue_full, terminated };

/// `owning`: the job's handle was dropped on another thread, which left its reference to the scope.
enum class ScopeTie : std::uint8_t { none, linked, owning };

/// The `then` callback of a job. A large one lies in a block from the inbox, so neither allocates.
struct Callback {
  /// Calls the callback with the job's result if `call` is set, then destroys it.
  void (*consume)(JobRecord& job, bool call) = nullptr;
  alignas(void*) std::array<std::byte, 16> room;
};

/// A job: a cache line for workers, a cache line for the owner, then its request or response. So a
/// small job takes 128 or 192 bytes, and `then` does not fight the worker for a line.
struct alignas(slot_alignment) JobRecord : QueueItem {
  /// `started_at` of a job that no worker has begun.
  static constexpr double never = -1e300;

  JobRecord(const TaskInfo& info, JobHome* job_home) : QueueItem{.task = &info}, home(job_home) {}

  void* room() { return this + 1; }
  Slot slot() { return {*task, holds, room()}; }

  // For the owning thread, which alone moves a job to these states.
  bool settled() const { return state.load(std::memory_order_relaxed) >= JobState::overdue; }
  bool returned() const { return state.load(std::memory_order_relaxed) == JobState::returned; }

  std::atomic<int> priority = 0;
  /// The last to hold it. Before that, the first of those that may take it.
  std::atomic<std::uint16_t> worker = 0;
  std::atomic<JobState> state = JobState::draft;
  // Whoever holds the job may write these.
  Holds holds = Holds::nothing;
  double queued_at = 0;
  double started_at = never;
  double ended_at = 0;
  std::atomic<JobExtras*> extras = nullptr;

  // Only the owning thread writes these, but for `stop` and `scope_tie`.
  std::uint64_t id = 0;
  JobHome* home;
  JobRecord* scope_next = nullptr;
  JobRecord** scope_link = nullptr;
  Callback callback;
  /// The handle, the job's passage through pool and inbox, and whatever waits for it.
  std::uint32_t references = 1;
  std::atomic<Stop> stop = Stop::none;
  std::atomic<ScopeTie> scope_tie = ScopeTie::none;
  /// If so, that follows the room. It is set before the job is submitted.
  bool has_label = false;
  /// Made on another thread, so not from the inbox's blocks.
  bool foreign : 1 = false;
  /// `then` or `get` has been called.
  bool claimed : 1 = false;
  /// Its scope is gone, so no callback may run.
  bool silenced : 1 = false;
  /// The callback is the library's own, so a blocking `get` of another job may run it.
  bool internal : 1 = false;
};

/// Drops one reference. Any thread may call it.
void release(JobRecord& job) noexcept;

// The rest are for the owning thread.

void cancel(JobRecord& job, Stop as = Stop::canceled);
void reprioritize(JobRecord& job, int priority);
/// Marks the result as spoken for. Aborts if it already was.
void claim(JobRecord& job);
/// Follows the setting of `job.callback`.
void callback_was_set(JobRecord& job);
void wait_until_settled(JobRecord& job);
Error take_error(JobRecord& job);
void* allocate_beside(JobRecord& job, std::size_t bytes);
void free_beside(JobRecord& job, void* block, std::size_t bytes) noexcept;

/// Of a settled job.
inline bool succeeded(const JobRecord& job) {
  return job.stop.load(std::memory_order_relaxed) == Stop::none && job.holds == Holds::response;
}

template <class T>
Result<T> take_result(JobRecord& job) {
  if (!succeeded(job)) return Unexpected(take_error(job));
  if constexpr (std::is_void_v<T>) {
    return {};
  } else {
    return std::move(*static_cast<T*>(job.room()));
  }
}

template <class T, class F>
void store_callback(JobRecord& record, F&& callback) {
  using Stored = std::decay_t<F>;
  static_assert(alignof(Stored) <= slot_alignment, "a callback may be aligned to 64 at most");
  static constexpr bool fits =
      sizeof(Stored) <= sizeof(Callback::room) && alignof(Stored) <= alignof(void*);

  // Also ends the callback when it throws.
  struct Holder {
    JobRecord& job;
    Stored* stored;
    ~Holder() {
      std::destroy_at(stored);
      if constexpr (!fits) free_beside(job, stored, sizeof(Stored));
    }
  };

  void* room = record.callback.room.data();
  if constexpr (!fits) room = *::new (room) void*(allocate_beside(record, sizeof(Stored)));
  ::new (room) Stored(std::forward<F>(callback));
  record.callback.consume = [](JobRecord& job, bool call) {
    void* stored = job.callback.room.data();
    if constexpr (!fits) stored = *static_cast<void**>(stored);
    const Holder holder{job, static_cast<Stored*>(stored)};
    if (call) (*holder.stored)(take_result<T>(job));
  };
}

}  // namespace offstage::detail
