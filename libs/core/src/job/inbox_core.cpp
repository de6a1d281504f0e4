#include "job/inbox_core.hpp"

#include "job/job_home.hpp"
#include "job/settle.hpp"

namespace offstage::detail {

/// The time that one pump may take. An endless one never reads the clock.
class InboxCore::Budget {
 public:
  Budget(const Clock& clock, Milliseconds length)
      : clock_(length < forever ? &clock : nullptr),
        now_(clock_ != nullptr ? clock() : 0),
        end_(now_ + length.count()) {}

  bool spent() const { return spent_; }

  /// Follows each piece of work. True if it took time that the budget has to cover.
  bool charge() {
    if (clock_ == nullptr) return false;
    const double before = std::exchange(now_, (*clock_)());
    spent_ = now_ >= end_;
    return now_ > before;
  }

 private:
  const Clock* clock_;
  double now_;
  double end_;
  bool spent_ = false;
};

class InboxCore::Delivering {
 public:
  Delivering(InboxCore& inbox, ItemList& from)
      : inbox_(inbox), outer_(std::exchange(inbox.delivering_, &from)) {}
  ~Delivering() { inbox_.delivering_ = outer_; }

 private:
  InboxCore& inbox_;
  ItemList* outer_;
};

/// The jobs that one `flush` has yet to deliver. A callback of theirs may wait for the others, so
/// its pumps deliver from here too.
class InboxCore::Flush {
 public:
  Flush(InboxCore& inbox, const JobHome& home)
      : outer(std::exchange(inbox.flush_, this)), inbox_(inbox), home_(home) {}
  Flush(const Flush&) = delete;
  Flush& operator=(const Flush&) = delete;
  /// If a callback throws, the next pump delivers the rest.
  ~Flush() {
    inbox_.flush_ = outer;
    inbox_.waiting_.append(sifted);
    inbox_.waiting_.append(jobs);
  }

  QueueItem* take_next() {
    QueueItem* const item = jobs.empty() ? sifted.pop_front() : jobs.pop_front();
    if (item != nullptr && home_.is_closed) silence(job_of(*item));
    return item;
  }

  Flush* const outer;
  ItemList jobs;
  /// Those that a `get` has passed over, since they call the user.
  ItemList sifted;

 private:
  InboxCore& inbox_;
  const JobHome& home_;
};

InboxCore::InboxCore(InboxOptions options)
    : options_{std::move(options.wake),
               options.clock ? std::move(options.clock) : Clock(steady_milliseconds)} {}

bool InboxCore::push(QueueItem& item) {
  QueueItem* newest = incoming_.load(std::memory_order_relaxed);
  do {
    item.next = newest;
  } while (!incoming_.compare_exchange_weak(newest, &item));
  return newest == nullptr;
}

void InboxCore::signal() {
  doorbell_.ring();
  if (options_.wake && !wake_sent_.load() && !wake_sent_.exchange(true)) options_.wake();
}

void InboxCore::request_turn() {
  turn_requested_.store(true);
  signal();
}

void InboxCore::post_from_owner(QueueItem& item) {
  waiting_.push_back(item);
  if (options_.wake) signal();
}

void InboxCore::post_next(QueueItem& item) {
  if (delivering_ == nullptr) return post_from_owner(item);
  delivering_->push_front(item);
  if (delivering_ != &batch_) return;
  batch_is_sifted_ = false;
  has_follower_ = true;
}

void InboxCore::collect() {
  if (incoming_.load() == nullptr) return;
  ItemList oldest_first;
  for (QueueItem* item = incoming_.exchange(nullptr); item != nullptr;) {
    prefetch_job(*item);
    if (nesting_.is_tracking()) nesting_.note_arrival(*item);
    oldest_first.push_front(*std::exchange(item, item->next));
  }
  waiting_.append(oldest_first);
}

Polled InboxCore::give_turns() {
  if (turn_requested_.load()) turn_requested_.store(false);
  Polled most = Polled::idle;
  for (TurnTaker* taker : turn_takers_) most = std::max(most, taker->take_turn());
  return most;
}

bool InboxCore::give_turns_within(Budget& budget) {
  bool worked = false;
  while (!budget.spent()) {
    const Polled polled = give_turns();
    if (polled == Polled::idle) break;
    worked = true;
    // A task of steps may never end, so it goes on only while a budget is running down.
    if (!budget.charge() && polled == Polled::paused) break;
  }
  return worked;
}

bool InboxCore::run(QueueItem& item) {
  const Nesting::Level level(nesting_);
  return deliver(item);
}

QueueItem* InboxCore::take_next() {
  if (QueueItem* item = batch_.pop_front()) return item;
  if (QueueItem* item = ranked_.first()) return ranked_.remove(*item), item;
  for (Flush* flush = flush_; flush != nullptr; flush = flush->outer) {
    if (QueueItem* item = flush->take_next()) return item;
  }
  return nullptr;
}

bool InboxCore::has_backlog() {
  if (nesting_.is_deep()) return nesting_.find_own(false) != nullptr;
  for (const Flush* flush = flush_; flush != nullptr; flush = flush->outer) {
    if (!flush->jobs.empty() || !flush->sifted.empty()) return true;
  }
  return !batch_.empty() || !waiting_.empty() || ranked_.first() != nullptr;
}

std::size_t InboxCore::deliver_own(bool internal_only) {
  unrank();
  if (!nesting_.is_tracking()) {
    nesting_.start_tracking();
    for (const ItemList* list : {&batch_, &waiting_}) {
      for (QueueItem* item = list->first(); item != nullptr; item = list->after(*item)) {
        nesting_.note_arrival(*item);
      }
    }
  }
  collect();
  nesting_.settle_arrivals();
  std::size_t delivered = 0;
  // Counted, so that a pump ends though each callback sets another.
  for (std::size_t left = nesting_.own_count(); left != 0;) {
    QueueItem* const item = nesting_.find_own(internal_only);
    if (item == nullptr) break;
    const bool is_event = job_of(*item).id == 0;
    if (!is_event) --left;
    ItemList::unlink(*item);
    if (run(*item)) ++delivered;
    nesting_.renew_patience();
  }
  return delivered;
}

std::size_t InboxCore::deliver_within(Budget& budget, Delivery order) {
  if (nesting_.holds_back()) return deliver_own(false);
  collect();
  if (std::exchange(is_misranked_, false) || order != Delivery::by_priority) unrank();
  batch_.append(waiting_);
  while (order == Delivery::by_priority && !batch_.empty()) {
    QueueItem& item = *batch_.pop_front();
    ranked_.at(job_of(item).priority.load(std::memory_order_relaxed)).push_back(item);
  }
  batch_is_sifted_ = false;
  const Delivering delivering(*this, batch_);
  std::size_t delivered = 0;
  while (QueueItem* item = take_next()) {
    has_follower_ = false;
    if (run(*item)) ++delivered;
    budget.charge();
    // A follower has already settled, so before the next pump no cancel could stop its callback.
    if (budget.spent() && !has_follower_) break;
  }
  return delivered;
}

std::size_t InboxCore::pump(Milliseconds budget, Delivery order) {
  expect_owner();
  // Asks for another pump if the budget, or an exception, leaves something behind.
  struct Pumping : Retained<InboxCore> {
    explicit Pumping(InboxCore& pumped) : Retained(pumped), inbox(pumped) {}
    ~Pumping() {
      if (inbox.options_.wake && (inbox.has_backlog() || inbox.has_news())) inbox.signal();
    }
    InboxCore& inbox;
  } const pumping(*this);

  if (options_.wake) wake_sent_.store(false);
  drop_handed_back();
  Budget time(options_.clock, budget);
  std::size_t delivered = deliver_within(time, order);
  if (give_turns_within(time)) delivered += deliver_within(time, order);
  return delivered;
}

Milliseconds InboxCore::time_to_turn() const {
  Milliseconds soonest = forever;
  for (TurnTaker* taker : turn_takers_) soonest = std::min(soonest, taker->time_to_turn());
  return soonest;
}

bool InboxCore::wait_for_news(Milliseconds timeout) {
  const auto to_turn = std::min(time_to_turn(), nesting_.is_deep() ? nesting_.patience() : forever);
  if (std::min(timeout, to_turn) == forever) {
    for (TurnTaker* taker : turn_takers_) taker->before_blocking();
  }
  return wait_as_owner(
             doorbell_, [this] { return has_news(); }, std::min(timeout, to_turn)) ||
         to_turn <= timeout;
}

bool InboxCore::wait(Milliseconds timeout) {
  expect_owner();
  return has_backlog() || wait_for_news(timeout);
}

void InboxCore::deliver_internal() {
  if (nesting_.holds_back()) {
    while (deliver_own(true) != 0) {
    }
    return;
  }
  for (Flush* flush = flush_; flush != nullptr; flush = flush->outer) {
    sift(flush->jobs, flush->sifted);
  }
  collect();
  // A coroutine that this resumes may pump with a budget, and so leave a new batch.
  do {
    if (!std::exchange(batch_is_sifted_, true)) {
      // Puts the batch back, ahead of what came after it.
      unrank();
      batch_.append(waiting_);
      waiting_.append(batch_);
    }
    sift(waiting_, batch_);
  } while (!batch_is_sifted_);
}

void InboxCore::sift(ItemList& from, ItemList& for_user) {
  const Delivering delivering(*this, from);
  while (QueueItem* item = from.pop_front()) {
    if (calls_user(*item)) {
      for_user.push_back(*item);
    } else {
      run(*item);
    }
  }
}

void InboxCore::wait_for(const JobRecord& job) {
  drop_handed_back();
  nesting_.note_wait(job);
  for (deliver_internal(); !job.settled(); deliver_internal()) {
    if (give_turns() == Polled::idle) wait_for_news(forever);
  }
}

void InboxCore::flush(const JobHome& home) {
  drop_handed_back();
  collect();
  unrank();
  std::vector<ItemList*> lists{&batch_, &waiting_};
  // A job that follows one of another pool may be in that pool's flush, where it would still run.
  for (Flush* outer = flush_; outer != nullptr && home.is_closed; outer = outer->outer) {
    lists.insert(lists.end(), {&outer->jobs, &outer->sifted});
  }
  Flush flush(*this, home);
  std::vector<JobHandle> jobs;
  for (ItemList* list : lists) {
    for (QueueItem* item = list->first(); item != nullptr;) {
      QueueItem& seen = *std::exchange(item, list->after(*item));
      if (!is_job(seen) || job_of(seen).home != &home) continue;
      ItemList::unlink(seen);
      flush.jobs.push_back(seen);
      jobs.push_back(share(job_of(seen)));
    }
  }

  // All settle first, so that each callback finds the others final.
  for (const JobHandle& job : std::exchange(jobs, {})) mark_returned(*job);
  const Delivering delivering(*this, flush.jobs);
  while (QueueItem* item = flush.take_next()) run(*item);
}

}  // namespace offstage::detail
