#pragma once

#include "offstage/detail/job_record.hpp"
#include "platform/processor.hpp"

namespace offstage::detail {

/// An intrusive ring of parcels: every operation takes constant time, and none allocates.
class ParcelList {
 public:
  ParcelList() { ends_.next = ends_.previous = &ends_; }
  ParcelList(const ParcelList&) = delete;
  ParcelList& operator=(const ParcelList&) = delete;

  bool empty() const { return ends_.next == &ends_; }
  Parcel* first() const { return after(ends_); }
  /// Null at the end.
  Parcel* after(const Parcel& parcel) const {
    return parcel.next == &ends_ ? nullptr : parcel.next;
  }

  void push_front(Parcel& parcel) { link(parcel, ends_, *ends_.next); }
  void push_back(Parcel& parcel) { link(parcel, *ends_.previous, ends_); }

  Parcel* pop_front() {
    Parcel* parcel = first();
    if (parcel != nullptr) unlink(*parcel);
    return parcel;
  }

  /// Moves all of `other` to the back.
  void append(ParcelList& other) {
    if (other.empty()) return;
    join(*ends_.previous, *other.ends_.next);
    join(*other.ends_.previous, ends_);
    join(other.ends_, other.ends_);
  }

  /// Takes a parcel out of whichever list it is in. Returns that list if it is now empty.
  static ParcelList* unlink(Parcel& parcel) {
    Parcel* const neighbour = parcel.next;
    join(*parcel.previous, *neighbour);
    parcel.previous = nullptr;
    return neighbour->next == neighbour ? reinterpret_cast<ParcelList*>(neighbour) : nullptr;
  }

  static bool is_linked(const Parcel& parcel) { return parcel.previous != nullptr; }

  /// For a walk by `next` or `previous`.
  static bool is_end(const Parcel& parcel) {
    return parcel.task != nullptr && parcel.task->version < 0;
  }

 private:
  static constexpr TaskInfo end_mark{.version = -1};

  static void join(Parcel& earlier, Parcel& later) {
    earlier.next = &later;
    later.previous = &earlier;
  }
  static void link(Parcel& parcel, Parcel& earlier, Parcel& later) {
    join(earlier, parcel);
    join(parcel, later);
  }

  Parcel ends_{.task = &end_mark};
};

/// Asks for both lines that change cores with a job at once, since each trip can take 250 ns. It
/// reads nothing, so on a parcel that is not a job it is merely wasted.
inline void prefetch_job(const Parcel& parcel) {
  prefetch_to_write(&parcel);
  prefetch_to_write(reinterpret_cast<const std::byte*>(&parcel) + sizeof(JobRecord));
}

/// For a list that holds only jobs.
inline JobRecord* as_job(Parcel* parcel) { return static_cast<JobRecord*>(parcel); }

}  // namespace offstage::detail
