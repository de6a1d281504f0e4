#include "fork/board.hpp"

#include <algorithm>
#include <utility>

#include "offstage/job.hpp"
#include "platform/spinner.hpp"

namespace offstage::detail {
namespace {

/// Beyond this many threads, some start on the same share.
constexpr std::size_t most_shares = 64;
/// More chunks even out the threads' ends, and fewer save contention on short loops.
constexpr std::size_t least_chunks = 64;
constexpr std::size_t least_chunks_per_share = 4;
/// A wake-up takes its caller some microseconds, so each thread wakes a few, and those the rest.
constexpr std::size_t wakes_per_thread = 4;

/// Lives while the calling thread runs pieces of a fork.
class RunningPiece {
 public:
  RunningPiece(ForkRole& role, const ForkBoard& board, Fork& fork) : role_(role), outer_(role) {
    role.running_on = &board;
    role.running = &fork;
  }
  RunningPiece(const RunningPiece&) = delete;
  RunningPiece& operator=(const RunningPiece&) = delete;
  ~RunningPiece() { role_ = outer_; }

 private:
  ForkRole& role_;
  const ForkRole outer_;
};

ForkRole& role_of_this_thread() {
  thread_local ForkRole role;
  return role;
}

bool descends_from(const Fork* fork, const Fork* ancestor) {
  while (fork != ancestor && fork != nullptr) fork = fork->living_parent();
  return fork == ancestor;
}

bool has_chunks(const Fork::Share& share) {
  return share.chunks_left.load(std::memory_order_relaxed) > 0;
}

/// Starts at `share`, and leaves that at the one which gave the chunk. It needs no lock: if the
/// fork has been reused meanwhile, the chunk is rightly one of the new loop's.
std::optional<std::size_t> take_chunk(Fork& loop, std::size_t& share) {
  const std::size_t shares = loop.shares.size();
  for (std::size_t looks = 0; looks < shares; ++looks, share = share + 1 < shares ? share + 1 : 0) {
    if (!has_chunks(loop.shares[share])) continue;
    const std::int32_t left = loop.shares[share].chunks_left.fetch_sub(1);
    if (left > 0)
      return piece_begin(loop.chunks, shares, share + 1) - static_cast<std::size_t>(left);
  }
  return std::nullopt;
}

}  // namespace

ForkBoard::ForkBoard(int helper_count)
    : role_(role_of_this_thread),
      share_count_(std::min(static_cast<std::size_t>(helper_count) + 1, most_shares)) {}

void ForkBoard::add_helper(std::shared_ptr<WakeSignal> signal) {
  helpers_.emplace_back().signal = std::move(signal);
}

void ForkBoard::become_helper(std::size_t index) const {
  role_().helper_of = this;
  role_().helper_index = index;
}

int ForkBoard::helper_index() const {
  return role_().helper_of == this ? static_cast<int>(role_().helper_index) : helper_count();
}

std::size_t ForkBoard::own_share() const {
  return role_().helper_of == this ? (role_().helper_index + 1) % share_count_ : 0;
}

Fork& ForkBoard::open() {
  if (spare_.empty()) {
    spare_.push_back(&forks_.emplace_back(share_count_));
    // So that neither grows later, when a failure could not be undone.
    if (spare_.capacity() < forks_.size()) spare_.reserve(2 * forks_.size());
    listed_.reserve(spare_.capacity());
  }
  Fork& fork = *spare_.back();
  spare_.pop_back();
  fork.parent = role_().running_on == this ? role_().running : nullptr;
  if (fork.parent != nullptr) fork.parent_life = fork.parent->life;
  return fork;
}

void ForkBoard::close(Fork& fork) {
  const Lock lock(mutex_);
  unlist(fork);
  ++fork.life;
  spare_.push_back(&fork);
}

ForkBoard::Sleeping ForkBoard::list(Fork& fork) {
  Sleeping sleeping{};
  if (std::exchange(fork.is_listed, true)) return sleeping;
  listed_.push_back(&fork);
  listed_count_.store(listed_.size());
  std::size_t count = 0;
  for (Fork* each = &fork; each != nullptr; each = each->living_parent()) {
    if (each->idle_waiters.load(std::memory_order_relaxed) == 0) continue;
    ++each->news;
    if (count < sleeping.size()) sleeping[count++] = each;
  }
  return sleeping;
}

void ForkBoard::unlist(Fork& fork) {
  if (!std::exchange(fork.is_listed, false)) return;
  std::erase(listed_, &fork);
  listed_count_.store(listed_.size(), std::memory_order_relaxed);
  if (newest_loop_.load(std::memory_order_relaxed) == &fork) {
    newest_loop_.store(nullptr, std::memory_order_relaxed);
  }
}

std::optional<ForkBoard::Piece> ForkBoard::take_from(Fork& fork) {
  if (GroupItem* const item = fork.first_item) {
    fork.first_item = item->next;
    if (fork.first_item == nullptr) unlist(fork);
    return Piece{&fork, item, 0};
  }
  std::size_t share = own_share();
  if (const auto chunk = take_chunk(fork, share)) return Piece{&fork, nullptr, *chunk};
  unlist(fork);
  return std::nullopt;
}

std::optional<ForkBoard::Piece> ForkBoard::take_under(const Fork* ancestor) {
  for (std::size_t index = 0; index < listed_.size();) {
    Fork& fork = *listed_[index];
    if (ancestor != nullptr && !descends_from(&fork, ancestor)) {
      ++index;
    } else if (const auto piece = take_from(fork)) {
      return piece;
    }
  }
  return std::nullopt;
}

void ForkBoard::run_chunks(Fork& loop, std::size_t first_chunk) {
  const RunningPiece running(role_(), *this, loop);
  std::size_t share = own_share();
  std::size_t done = 0;
  for (std::optional chunk = first_chunk; chunk; chunk = take_chunk(loop, share), ++done) {
    if (loop.canceled.load(std::memory_order_relaxed)) continue;
    try {
      loop.body.call(loop.body.closure, piece_begin(loop.count, loop.chunks, *chunk),
                     piece_begin(loop.count, loop.chunks, *chunk + 1));
    } catch (...) {
      loop.fail();
    }
  }
  finish(loop, done);
}

void ForkBoard::run(Piece piece) {
  Fork& fork = *piece.fork;
  if (piece.item == nullptr) return run_chunks(fork, piece.chunk);
  try {
    const RunningPiece running(role_(), *this, fork);
    piece.item->consume(*piece.item, !fork.canceled.load());
  } catch (...) {
    fork.fail();
  }
  {
    const Lock lock(mutex_);
    items_.free(piece.item, piece.item->bytes);
  }
  finish(fork, 1);
}

void ForkBoard::finish(Fork& fork, std::size_t pieces) {
  if (fork.unfinished.fetch_sub(pieces) == pieces) fork.doorbell.ring();
}

void ForkBoard::wake_waiters(const Sleeping& forks) {
  for (Fork* const fork : forks) {
    if (fork != nullptr) fork->doorbell.ring();
  }
}

void ForkBoard::wait_for(Fork& fork) {
  while (fork.unfinished.load() != 0) {
    Lock lock(mutex_);
    if (const auto piece = fork.first_item != nullptr ? take_from(fork) : take_under(&fork)) {
      lock.unlock();
      run(*piece);
      continue;
    }
    const auto may_go_on = [&fork, seen = fork.news.load()] {
      return fork.unfinished.load() == 0 || fork.news.load() != seen;
    };
    ++fork.idle_waiters;
    lock.unlock();
    for (Spinner spinner; !may_go_on();) {
      if (!spinner.spin()) fork.doorbell.wait(may_go_on);
    }
    --fork.idle_waiters;
  }
}

void ForkBoard::run_loop(std::size_t count, std::size_t grain, LoopBody body) {
  const std::size_t chunks =
      piece_count(count, grain, std::max(least_chunks, least_chunks_per_share * share_count_));
  if (chunks == 1) return body.call(body.closure, 0, count);

  Lock lock(mutex_);
  Fork& loop = open();
  loop.body = body;
  loop.count = count;
  loop.chunks = chunks;
  loop.unfinished.store(chunks, std::memory_order_relaxed);
  for (std::size_t share = 0; share < share_count_; ++share) {
    const std::size_t dealt =
        piece_begin(chunks, share_count_, share + 1) - piece_begin(chunks, share_count_, share);
    loop.shares[share].chunks_left.store(static_cast<std::int32_t>(dealt),
                                         std::memory_order_release);
  }
  newest_loop_.store(&loop, std::memory_order_release);
  const Sleeping sleeping = list(loop);
  lock.unlock();
  wake_helpers(std::min(chunks - 1, wakes_per_thread));
  wake_waiters(sleeping);

  std::size_t share = own_share();
  if (const auto chunk = take_chunk(loop, share)) run_chunks(loop, *chunk);
  wait_for(loop);
  const std::exception_ptr error = loop.take_error();
  close(loop);
  if (error) std::rethrow_exception(error);
}

Fork& ForkBoard::open_group() {
  const Lock lock(mutex_);
  return open();
}

void* ForkBoard::allocate_item(std::size_t bytes) {
  const Lock lock(mutex_);
  return items_.allocate(bytes);
}

void ForkBoard::add_item(Fork& group, GroupItem& item) {
  Lock lock(mutex_);
  group.unfinished.fetch_add(1);
  (group.first_item == nullptr ? group.first_item : group.last_item->next) = &item;
  group.last_item = &item;
  const Sleeping sleeping = list(group);
  lock.unlock();
  wake_helpers(1);
  wake_waiters(sleeping);
}

std::exception_ptr ForkBoard::wait_for_group(Fork& group) {
  if (role_().running == &group) misuse("a TaskGroup's own function cannot wait for it");
  for (;;) {
    wait_for(group);
    // Another thread may have added an item since, whose exception must not be half written.
    const Lock lock(mutex_);
    if (group.unfinished.load() == 0) return group.take_error();
  }
}

bool ForkBoard::help(bool waits_for_lock) {
  std::optional<Piece> piece;
  Fork* const loop = newest_loop_.load(std::memory_order_acquire);
  if (loop != nullptr) {
    std::size_t share = own_share();
    if (const auto chunk = take_chunk(*loop, share)) piece = {loop, nullptr, *chunk};
  }
  if (!piece && listed_count_.load(std::memory_order_relaxed) > (loop != nullptr ? 1 : 0)) {
    const Lock lock = waits_for_lock ? Lock(mutex_) : Lock(mutex_, std::try_to_lock);
    if (lock) piece = take_under(nullptr);
  }
  if (!piece) return false;
  if (has_work()) wake_helpers(wakes_per_thread);
  run(*piece);
  return true;
}

void ForkBoard::wake_helpers(std::size_t most) {
  for (Helper& helper : helpers_) {
    if (most == 0 || sleeping_helpers_.load() == 0) return;
    if (!helper.is_asleep.load() || !helper.is_asleep.exchange(false)) continue;
    --sleeping_helpers_;
    helper.signal->wake();
    --most;
  }
}

bool ForkBoard::sleep(std::size_t index, Milliseconds at_most) {
  Helper& helper = helpers_[index];
  ++sleeping_helpers_;
  helper.is_asleep.store(true);
  if (has_work()) {
    // A loop stays listed while its caller is in its last chunk, which may take long.
    const Lock lock(mutex_);
    for (std::size_t place = listed_.size(); place-- != 0;) {
      Fork& fork = *listed_[place];
      if (fork.first_item == nullptr && std::ranges::none_of(fork.shares, has_chunks)) unlist(fork);
    }
  }
  const bool was_woken = has_work() || helper.signal->sleep(at_most);
  if (helper.is_asleep.exchange(false)) --sleeping_helpers_;
  return was_woken;
}

}  // namespace offstage::detail
