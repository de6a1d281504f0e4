#pragma once

#include <cstddef>
#include <vector>

#include "offstage/clock.hpp"
#include "offstage/job.hpp"

namespace offstage::detail {

/// Bounds the stack when callbacks pump, drain or get. Each such call runs further callbacks, so
/// 20,000 waiting jobs would nest 20,000 deep. Past a limit the running callback is *deep*: its
/// calls settle every job that arrives, but run only its *own* callbacks, those set since it began.
/// The others are left to the pump below it. For the owning thread.
class Nesting {
  struct State {
    std::size_t depth = 0;
    std::size_t limit = levels;
    /// Where the running callback's part of `own_` begins.
    std::size_t first_own = 0;
    /// When its patience ends. Not set until it first asks for a delivery.
    double patient_until = forever.count();
  };

 public:
  /// Lives while one callback runs.
  class Level {
   public:
    explicit Level(Nesting& nesting) : nesting_(nesting), outer_(nesting.now_) {
      nesting_.now_ = {outer_.depth + 1, outer_.limit, nesting_.own_.size()};
    }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() {
      const std::size_t first_own = std::exchange(nesting_.now_, outer_).first_own;
      if (nesting_.is_tracking_ || !nesting_.own_.empty()) nesting_.tidy(first_own);
    }

   private:
    Nesting& nesting_;
    State outer_;
  };

  bool is_deep() const { return now_.depth >= now_.limit; }

  /// How much longer a deep callback is kept to its own. It may be waiting for another's, so after
  /// that `holds_back` lets the nesting go some levels further.
  Milliseconds patience();
  /// True if the caller is deep, and still has patience.
  bool holds_back() { return is_deep() && stays_patient(); }

  /// Follows the setting of a job's callback.
  void note_callback(JobRecord& job) {
    if (is_deep()) add_own(job);
  }
  /// The running callback waits for this job, so the callbacks of all its parts count as its own.
  void note_wait(const JobRecord& job);
  std::size_t own_count() const { return own_.size() - now_.first_own; }
  /// The next item in the inbox that is for one of the own callbacks, or an event that its
  /// service sent before that. Null if there is none.
  QueueItem* find_own(bool internal_only);

  /// From `start_tracking` until the outermost callback returns, tell this of each arrival.
  bool is_tracking() const { return is_tracking_; }
  void start_tracking() { is_tracking_ = true; }
  void note_arrival(QueueItem& item);
  /// Settles the jobs of the arrivals so far. They stay in the inbox.
  void settle_arrivals();

  /// Follows the delivery of an own callback.
  void renew_patience() { now_.patient_until = forever.count(); }

 private:
  static constexpr std::size_t levels = 64;

  struct Arrival {
    JobHandle job;
    /// Otherwise only its notice of being overdue has come.
    bool is_back;
  };

  bool stays_patient();
  void add_own(JobRecord& job);
  void tidy(std::size_t first_own);

  State now_;
  bool is_tracking_ = false;
  std::vector<JobHandle> own_;
  std::vector<Arrival> arrivals_;
};

}  // namespace offstage::detail
