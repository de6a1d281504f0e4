#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "fork/fork.hpp"
#include "job/block_pool.hpp"
#include "job/wake_signal.hpp"
#include "platform/brief_lock.hpp"

namespace offstage::detail {

/// What the calling thread is to a board.
struct ForkRole {
  const ForkBoard* helper_of = nullptr;
  std::size_t helper_index = 0;
  /// The fork whose piece it is running.
  const ForkBoard* running_on = nullptr;
  Fork* running = nullptr;
};

/// Lists the forks that have pieces to take. A pool's free workers, its *helpers*, take any piece.
/// A thread that waits for a fork takes only the pieces of that fork and of its descendants. It
/// knows nothing of jobs. Any thread may call it unless noted; its lock is never held over user
/// code.
class ForkBoard : public std::enable_shared_from_this<ForkBoard> {
 public:
  explicit ForkBoard(int helper_count);

  // For callers.

  int helper_count() const { return static_cast<int>(helpers_.size()); }
  /// `helper_count` on any other thread.
  int helper_index() const;

  /// Blocks until the loop has ended.
  void run_loop(std::size_t count, std::size_t grain, LoopBody body);

  Fork& open_group();
  void* allocate_item(std::size_t bytes);
  void add_item(Fork& group, GroupItem& item);
  /// Blocks until it has no unfinished piece, and gives the first exception of any.
  std::exception_ptr wait_for_group(Fork& group);
  /// Of a fork with no unfinished piece.
  void close(Fork& fork);

  // For helpers.

  /// Once for each helper, in the order of their indices, before any of them starts.
  void add_helper(std::shared_ptr<WakeSignal> signal);
  /// On the helper's own thread.
  void become_helper(std::size_t index) const;
  /// There may be a piece to take.
  bool has_work() const { return listed_count_.load() != 0; }
  /// Runs some pieces of one fork. False if it got none. A helper that will look again at once
  /// need not wait for the lock, but one that would take a job instead must.
  bool help(bool waits_for_lock);
  /// Blocks until the helper's signal is woken, unless there is a piece to take. False if the
  /// time passed first.
  bool sleep(std::size_t index, Milliseconds at_most);

 private:
  struct alignas(slot_alignment) Helper {
    std::shared_ptr<WakeSignal> signal;
    std::atomic<bool> is_asleep = false;
  };
  /// A piece that has been taken: a group's item, or else a loop's chunk.
  struct Piece {
    Fork* fork;
    GroupItem* item;
    std::size_t chunk;
  };
  using Lock = std::unique_lock<BriefLock>;
  /// The nearest forks whose waiters are to be woken once the lock is free, and then nulls.
  using Sleeping = std::array<Fork*, 4>;

  // These need the lock.
  Fork& open();
  Sleeping list(Fork& fork);
  void unlist(Fork& fork);
  std::optional<Piece> take_from(Fork& fork);
  /// From the oldest fork that has one, as its pieces tend to be the largest. Null means any.
  std::optional<Piece> take_under(const Fork* ancestor);

  std::size_t own_share() const;
  /// Runs the piece, and further chunks if it is a loop's.
  void run(Piece piece);
  void run_chunks(Fork& loop, std::size_t first_chunk);
  static void finish(Fork& fork, std::size_t pieces);
  void wait_for(Fork& fork);
  void wake_helpers(std::size_t most);
  static void wake_waiters(const Sleeping& forks);

  /// A pointer, since a plug-in with its own copy of this code has its own thread-local variables.
  ForkRole& (*const role_)();
  const std::size_t share_count_;
  std::deque<Helper> helpers_;

  // Idle threads poll these.
  alignas(slot_alignment) std::atomic<std::size_t> listed_count_ = 0;
  /// Helpers take its chunks without the lock. Null once it is unlisted.
  std::atomic<Fork*> newest_loop_ = nullptr;

  alignas(slot_alignment) std::atomic<std::size_t> sleeping_helpers_ = 0;

  alignas(slot_alignment) BriefLock mutex_;
  std::vector<Fork*> listed_;
  std::vector<Fork*> spare_;
  std::deque<Fork> forks_;
  BlockPool items_;
};

}  // namespace offstage::detail
