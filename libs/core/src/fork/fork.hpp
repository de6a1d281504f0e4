#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <utility>
#include <vector>

#include "job/doorbell.hpp"
#include "offstage/task_group.hpp"

namespace offstage::detail {

/// One parallel loop or one TaskGroup. A loop is cut into chunks, and a group has items; either is
/// a *piece*. Its board reuses it and never frees it, so a thread that comes late reads no freed
/// memory.
struct Fork {
  /// A loop's chunks are dealt out evenly, a share to each thread, which starts on its own and then
  /// takes from the others. So a thread meets the same data in each frame, and seldom contends.
  struct alignas(slot_alignment) Share {
    std::atomic<std::int32_t> chunks_left = 0;
  };

  explicit Fork(std::size_t share_count) : shares(share_count) {}

  /// Keeps the exception that is being handled, if it is the first, and cancels the rest.
  void fail() {
    canceled.store(true);
    if (!has_failed.exchange(true)) error = std::current_exception();
  }

  /// Once no piece is unfinished. The fork is then as if it had not failed or been cancelled.
  std::exception_ptr take_error() {
    if (canceled.load(std::memory_order_relaxed)) canceled.store(false);
    if (!has_failed.load(std::memory_order_relaxed)) return nullptr;
    has_failed.store(false);
    return std::exchange(error, nullptr);
  }

  /// Null once that has ended. It needs the board's lock.
  Fork* living_parent() const {
    return parent != nullptr && parent->life == parent_life ? parent : nullptr;
  }

  // A loop's. Read them only while holding a chunk, since they change once none is left.
  LoopBody body;
  std::size_t count = 0;
  std::size_t chunks = 0;
  std::vector<Share> shares;
  std::atomic<bool> canceled = false;

  /// Pieces that have not ended.
  alignas(slot_alignment) std::atomic<std::size_t> unfinished = 0;
  std::atomic<bool> has_failed = false;
  std::exception_ptr error;
  /// Changes when it or a descendant is listed while it has `idle_waiters`.
  std::atomic<std::uint64_t> news = 0;
  /// Its waiters sleep here, until no piece is unfinished or there is `news`.
  Doorbell doorbell;

  // Under the board's lock.
  /// Counts its uses.
  alignas(slot_alignment) std::uint64_t life = 0;
  /// The fork whose piece made this one, for as long as that has `parent_life`.
  Fork* parent = nullptr;
  std::uint64_t parent_life = 0;
  bool is_listed = false;
  /// Its waiters that have found no piece to take. They leave without the lock.
  std::atomic<int> idle_waiters = 0;
  /// A group's items that have not begun, oldest first.
  GroupItem* first_item = nullptr;
  GroupItem* last_item = nullptr;
};

}  // namespace offstage::detail
