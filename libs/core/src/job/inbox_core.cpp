#include "job/inbox_core.hpp"

#include "job/job_home.hpp"
#include "job/owner_wait.hpp"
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
  Delivering(InboxCore& inbox, ParcelList& from)
      : inbox_(inbox), outer_(std::exchange(inbox.delivering_, &from)) {}
  ~Delivering() { inbox_.delivering_ = outer_; }

 private:
  InboxCore& inbox_;
  ParcelList* outer_;
};

InboxCore::InboxCore(InboxOptions options)
    : options_{std::move(options.wake),
               options.clock ? std::move(options.clock) : Clock(steady_milliseconds)} {}

bool InboxCore::push(Parcel& parcel) {
  Parcel* newest = incoming_.load(std::memory_order_relaxed);
  do {
    parcel.next = newest;
  } while (!incoming_.compare_exchange_weak(newest, &parcel));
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

void InboxCore::post_from_owner(Parcel& parcel) {
  waiting_.push_back(parcel);
  if (options_.wake) signal();
}

void InboxCore::post_next(Parcel& parcel) {
  if (delivering_ == nullptr) return post_from_owner(parcel);
  delivering_->push_front(parcel);
  if (delivering_ != &batch_) return;
  batch_is_sifted_ = false;
  has_follower_ = true;
}

void InboxCore::collect() {
  if (incoming_.load() == nullptr) return;
  ParcelList oldest_first;
  for (Parcel* parcel = incoming_.exchange(nullptr); parcel != nullptr;) {
    prefetch_job(*parcel);
    oldest_first.push_front(*std::exchange(parcel, parcel->next));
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

std::size_t InboxCore::deliver_within(Budget& budget) {
  collect();
  batch_.append(waiting_);
  batch_is_sifted_ = false;
  const Delivering delivering(*this, batch_);
  std::size_t delivered = 0;
  while (Parcel* parcel = batch_.pop_front()) {
    has_follower_ = false;
    if (deliver(*parcel)) ++delivered;
    budget.charge();
    // A follower has already settled, so before the next pump no cancel could stop its callback.
    if (budget.spent() && !has_follower_) break;
  }
  return delivered;
}

std::size_t InboxCore::pump(Milliseconds budget) {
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
  Budget time(options_.clock, budget);
  std::size_t delivered = deliver_within(time);
  if (give_turns_within(time)) delivered += deliver_within(time);
  return delivered;
}

bool InboxCore::wait_for_news(Milliseconds timeout) {
  Milliseconds to_turn = forever;
  for (TurnTaker* taker : turn_takers_) to_turn = std::min(to_turn, taker->time_to_turn());
  return wait_as_owner(
             doorbell_, [this] { return has_news(); }, std::min(timeout, to_turn)) ||
         to_turn <= timeout;
}

bool InboxCore::wait(Milliseconds timeout) {
  expect_owner();
  return has_backlog() || wait_for_news(timeout);
}

void InboxCore::deliver_internal() {
  collect();
  if (!std::exchange(batch_is_sifted_, true)) {
    // Puts the batch back, ahead of what came after it.
    batch_.append(waiting_);
    waiting_.append(batch_);
  }
  sift(waiting_, batch_);
}

void InboxCore::sift(ParcelList& from, ParcelList& for_user) {
  const Delivering delivering(*this, from);
  while (Parcel* parcel = from.pop_front()) {
    if (calls_user(*parcel)) {
      for_user.push_back(*parcel);
    } else {
      deliver(*parcel);
    }
  }
}

void InboxCore::wait_for(const JobRecord& job) {
  if (delivering_ != nullptr && delivering_ != &batch_ && delivering_ != &waiting_) {
    // The caller is a callback of a `flush`, which may hold the parts of this job.
    ParcelList for_user;
    sift(*delivering_, for_user);
    delivering_->append(for_user);
  }
  for (deliver_internal(); !job.settled; deliver_internal()) {
    if (give_turns() == Polled::idle) wait_for_news(forever);
  }
}

void InboxCore::flush(const JobHome& home) {
  collect();
  ParcelList own;
  for (ParcelList* list : {&batch_, &waiting_}) {
    for (Parcel* parcel = list->first(); parcel != nullptr;) {
      Parcel& seen = *std::exchange(parcel, list->after(*parcel));
      if (seen.kind != Parcel::Kind::job || job_of(seen).home != &home) continue;
      ParcelList::unlink(seen);
      own.push_back(seen);
    }
  }

  // If a callback throws, the next pump delivers the rest.
  struct Leftovers {
    ParcelList& from;
    ParcelList& to;
    ~Leftovers() { to.append(from); }
  } const leftovers{own, waiting_};

  // All settle first, so that each callback finds the others final.
  for (Parcel* job = own.first(); job != nullptr; job = own.after(*job)) {
    mark_returned(*as_job(job));
  }
  const Delivering delivering(*this, own);
  while (Parcel* parcel = own.pop_front()) {
    if (home.is_closed) silence(job_of(*parcel));
    deliver(*parcel);
  }
}

void InboxCore::abandon(JobHandle job, Verdict as) {
  abandoned_.emplace_back(std::move(job), as);
  if (abandoned_.size() > 1) return;
  const Retained alive(*this);
  for (std::size_t done = 0; done != abandoned_.size();) {
    const auto [next, verdict] = std::move(abandoned_[done++]);
    cancel(*next, verdict);
    silence(*next);
  }
  abandoned_.clear();
}

void InboxCore::add_user() {
  ++users_;
  retain();
}

void InboxCore::remove_user() {
  if (--users_ == 0) {
    // Nobody can pump any more.
    while (!promised.empty()) {
      const JobHandle job = share(**promised.begin());
      promised.erase(job.get());
      cancel(*job, Verdict::terminated);
    }
    collect();
    batch_.append(waiting_);
    while (Parcel* parcel = batch_.pop_front()) {
      silence(job_of(*parcel));
      deliver(*parcel);
      batch_.append(waiting_);
    }
  }
  release();
}

}  // namespace offstage::detail
