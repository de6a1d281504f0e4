#pragma once

#include <atomic>
#include <cstddef>
#include <set>
#include <utility>
#include <vector>

#include "job/block_pool.hpp"
#include "job/doorbell.hpp"
#include "job/parcel_list.hpp"
#include "offstage/inbox.hpp"
#include "offstage/job.hpp"
#include "offstage/port.hpp"

namespace offstage::detail {

/// Has work to do on the owning thread, during every pump. It runs no callback of a job.
class TurnTaker {
 public:
  virtual Polled take_turn() = 0;
  /// How long until it needs a turn that it will not ask for.
  virtual Milliseconds time_to_turn() = 0;

 protected:
  ~TurnTaker() = default;
};

/// The state behind Inbox. It is closed with the last Inbox, and freed with the last job.
class InboxCore {
 public:
  explicit InboxCore(InboxOptions options);

  // Any thread may call these. None waits, but all except `push` may call the wake-up hook.

  void post(Parcel& parcel) {
    if (push(parcel)) signal();
  }
  /// `post`, for a caller that holds a lock. If it returns true, `signal` after unlocking.
  [[nodiscard]] bool push(Parcel& parcel);
  void signal();
  /// Asks for a pump, for a turn-taker's sake.
  void request_turn();

  // The rest is for the owning thread.

  void post_from_owner(Parcel& parcel);
  /// If a delivery is the cause, the parcel follows it at once, even if the budget is spent.
  void post_next(Parcel& parcel);
  /// Links in what other threads have posted.
  void collect();
  std::size_t pump(Milliseconds budget);
  bool wait(Milliseconds timeout);
  /// Blocks until `job` has settled, and runs no callback of the user's meanwhile.
  void wait_for(const JobRecord& job);
  /// Settles and delivers what `home` has posted, ahead of its turn.
  void flush(const JobHome& home);
  /// Cancels a job and drops its callbacks. That may abandon others, which then wait their turn
  /// instead of growing the stack with the length of a chain.
  void abandon(JobHandle job, Verdict as);
  /// True if a parcel waits that has been collected, or was posted by the owner.
  bool has_backlog() const { return !batch_.empty() || !waiting_.empty(); }

  void add_turn_taker(TurnTaker& taker) { turn_takers_.push_back(&taker); }
  void remove_turn_taker(TurnTaker& taker) { std::erase(turn_takers_, &taker); }

  BlockPool& blocks() { return blocks_; }
  /// For a job that is no pool's.
  JobId next_id() { return ++last_id_; }
  /// The unsettled jobs of Promises, which nothing else would end when this closes.
  std::set<JobRecord*> promised;

  void expect_owner() const {
    if (owner_ != &this_thread) {
      misuse("a pool, its inbox and its jobs belong to one thread; others need pool.submitter()");
    }
  }

  void retain() { ++references_; }
  void release() {
    if (--references_ == 0) delete this;
  }
  /// These count Inbox objects.
  void add_user();
  void remove_user();
  bool closed() const { return users_ == 0; }

 private:
  class Budget;
  class Delivering;

  /// Its address names the thread, more cheaply than `std::this_thread` does.
  static inline thread_local char this_thread;

  bool has_news() const { return incoming_.load() != nullptr || turn_requested_.load(); }
  bool wait_for_news(Milliseconds timeout);
  Polled give_turns();
  bool give_turns_within(Budget& budget);
  std::size_t deliver_within(Budget& budget);
  void deliver_internal();
  /// Delivers what calls no callback of the user's, and moves the rest.
  void sift(ParcelList& from, ParcelList& for_user);

  // Workers write the first line and read the second, so the owner's own state starts on a third.
  /// A stack, newest first.
  alignas(slot_alignment) std::atomic<Parcel*> incoming_ = nullptr;
  alignas(slot_alignment) std::atomic<bool> wake_sent_ = false;
  std::atomic<bool> turn_requested_ = false;
  Doorbell doorbell_;
  const InboxOptions options_;

  /// What this pump is to deliver, or the last one left. What callbacks cause joins `waiting_`
  /// instead, so that a pump ends.
  alignas(slot_alignment) ParcelList batch_;
  ParcelList waiting_;
  /// Everything in `batch_` would call the user, so `wait_for` need not look again.
  bool batch_is_sifted_ = false;
  /// The latest delivery put something at the head of `batch_`.
  bool has_follower_ = false;
  /// The list that deliveries are being made from, if any.
  ParcelList* delivering_ = nullptr;
  JobId last_id_ = 0;
  const char* owner_ = &this_thread;
  std::size_t references_ = 0;
  std::size_t users_ = 0;
  std::vector<TurnTaker*> turn_takers_;
  BlockPool blocks_;
  std::vector<std::pair<JobHandle, Verdict>> abandoned_;
};

struct InboxAccess {
  static InboxCore& core(const Inbox& inbox) { return *inbox.core_; }
};

}  // namespace offstage::detail
