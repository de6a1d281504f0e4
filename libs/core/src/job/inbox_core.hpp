#pragma once

#include <atomic>
#include <cstddef>
#include <mutex>
#include <set>
#include <thread>
#include <utility>
#include <vector>

#include "job/block_pool.hpp"
#include "job/doorbell.hpp"
#include "job/nesting.hpp"
#include "job/priority_list.hpp"
#include "offstage/inbox.hpp"
#include "offstage/job.hpp"
#include "offstage/port.hpp"

namespace offstage::detail {

class Teardown;

/// Has work to do on the owning thread, during every pump. It runs no callback of a job.
class TurnTaker {
 public:
  virtual Polled take_turn() = 0;
  /// How long until it needs a turn that it will not ask for.
  virtual Milliseconds time_to_turn() = 0;
  /// The thread is about to wait for news with no time limit.
  virtual void before_blocking() = 0;

 protected:
  ~TurnTaker() = default;
};

/// The state behind Inbox. It is *closed* once nobody can pump it, *deserted* once no Inbox is left
/// at all, and freed with its last job. Its life is in inbox_life.cpp.
class InboxCore {
 public:
  explicit InboxCore(InboxOptions options);

  // Any thread may call these. None waits, but all except `push` may call the wake-up hook.

  void post(QueueItem& item) {
    if (push(item)) signal();
  }
  /// `post`, for a caller that holds a lock. If it returns true, `signal` after unlocking.
  [[nodiscard]] bool push(QueueItem& item);
  void signal();
  bool has_news() const { return incoming_.load() != nullptr || turn_requested_.load(); }
  /// Asks for a pump, for a turn-taker's sake.
  void request_turn();
  bool is_owner() const {
    return owner_.load(std::memory_order_relaxed) == std::this_thread::get_id();
  }
  void set_owner(std::thread::id thread) { owner_.store(thread, std::memory_order_relaxed); }
  /// Takes over a reference that is dropped on another thread, for the owner to drop. False if the
  /// inbox is deserted, and the caller may safely drop it.
  bool hand_back(JobRecord& job) noexcept;

  // The rest is for the owning thread.

  void post_from_owner(QueueItem& item);
  /// If a delivery is the cause, the item follows it at once, even if the budget is spent.
  void post_next(QueueItem& item);
  /// Links in what other threads have posted.
  void collect();
  std::size_t pump(Milliseconds budget, Delivery order = Delivery::oldest_first);
  bool wait(Milliseconds timeout);
  /// How long until a pump is due that nothing will signal.
  Milliseconds time_to_turn() const;
  /// Blocks until `job` has settled, and runs no callback of the user's meanwhile.
  void wait_for(const JobRecord& job);
  /// Settles and delivers what `home` has posted, ahead of its turn.
  void flush(const JobHome& home);
  /// True if `pump` would deliver an item that has been collected, or was posted by the owner.
  bool has_backlog();
  void note_new_priority() { is_misranked_ = true; }
  void note_callback(JobRecord& job) { nesting_.note_callback(job); }

  void add_turn_taker(TurnTaker& taker) { turn_takers_.push_back(&taker); }
  void remove_turn_taker(TurnTaker& taker) { std::erase(turn_takers_, &taker); }

  void* allocate_block(std::size_t bytes) { return blocks_.allocate(bytes); }
  /// Once deserted, any thread may call it, and the block goes with the inbox.
  void free_block(void* block, std::size_t bytes) noexcept {
    if (!is_deserted_) blocks_.free(block, bytes);
  }
  /// For a job that is no pool's.
  JobId next_id() { return ++last_id_; }
  /// The unsettled jobs of Promises, which nothing else would end when this closes.
  std::set<JobRecord*> promised;
  /// The innermost that is running.
  Teardown* teardown = nullptr;
  /// Coroutine frames that were freed during an `await_part`, and how many of those are running.
  std::vector<std::pair<void*, std::size_t>> spent_frames;
  int running_awaits = 0;

  void expect_owner() const {
    if (!is_owner()) {
      misuse(
          "a pool, its inbox and its jobs belong to one thread; others need pool.submitter(), "
          "pool.post() or pool.take_ownership()");
    }
  }

  // For the reference counts of this inbox, its homes and its jobs. Only once it is deserted do
  // other threads change them, so until then they save the cost of locked instructions.
  template <class Count>
  void count_up(Count& count) const {
    is_deserted_ ? void(std::atomic_ref(count).fetch_add(1)) : void(++count);
  }
  /// True if that was the last.
  template <class Count>
  bool count_down(Count& count) const {
    return is_deserted_ ? std::atomic_ref(count).fetch_sub(1) == 1 : --count == 0;
  }

  void retain() { count_up(references_); }
  void release() {
    if (count_down(references_)) delete this;
  }
  /// Counts an Inbox object, and says whether it holds this open. One that lies in a callback or a
  /// coroutine of this inbox does not, or the two would keep each other for ever.
  bool add_copy(const Inbox* copy);
  void remove_copy(bool held_open);
  bool closed() const { return open_holders_ == 0; }

 private:
  class Budget;
  class Delivering;
  class Flush;

  bool wait_for_news(Milliseconds timeout);
  Polled give_turns();
  bool give_turns_within(Budget& budget);
  /// Delivers an item that is in no list. True if it was a job's result.
  bool run(QueueItem& item);
  QueueItem* take_next();
  std::size_t deliver_within(Budget& budget, Delivery order);
  /// Moves what is `ranked_` back into the batch, for all but a pump by priority.
  void unrank() { ranked_.move_to(batch_); }
  /// For a deep callback: see Nesting.
  std::size_t deliver_own(bool internal_only);
  void deliver_internal();
  /// Delivers what calls no callback of the user's, and moves the rest.
  void sift(ItemList& from, ItemList& for_user);
  void drop_handed_back();
  void drop_open_jobs();
  void desert();

  // Workers write the first line and read the second, so the owner's own state starts on a third.
  /// A stack, newest first.
  alignas(slot_alignment) std::atomic<QueueItem*> incoming_ = nullptr;
  alignas(slot_alignment) std::atomic<bool> wake_sent_ = false;
  std::atomic<bool> turn_requested_ = false;
  Doorbell doorbell_;
  const InboxOptions options_;

  /// What this pump is to deliver, or the last one left. What callbacks cause joins `waiting_`
  /// instead, so that a pump ends.
  alignas(slot_alignment) ItemList batch_;
  /// The same for a pump by priority. It comes after `batch_`.
  PriorityList ranked_;
  ItemList waiting_;
  /// A job in `ranked_` may have a new priority.
  bool is_misranked_ = false;
  /// Everything in `batch_` would call the user, so `wait_for` need not look again.
  bool batch_is_sifted_ = false;
  /// The latest delivery put something at the head of `batch_`.
  bool has_follower_ = false;
  /// The list that deliveries are being made from, if any.
  ItemList* delivering_ = nullptr;
  /// The innermost that is running.
  Flush* flush_ = nullptr;
  Nesting nesting_;
  JobId last_id_ = 0;
  std::atomic<std::thread::id> owner_ = std::this_thread::get_id();
  std::size_t references_ = 0;
  std::size_t copies_ = 0;
  std::size_t open_holders_ = 0;
  /// Set under `handed_back_mutex_`.
  bool is_deserted_ = false;
  std::vector<TurnTaker*> turn_takers_;
  BlockPool blocks_;

  std::mutex handed_back_mutex_;
  std::vector<JobRecord*> handed_back_;
  std::atomic<bool> has_handed_back_ = false;
};

struct InboxAccess {
  static InboxCore& core(const Inbox& inbox) { return *inbox.core_; }
};

}  // namespace offstage::detail
