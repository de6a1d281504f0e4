#pragma once

#include "offstage/detail/job_record.hpp"
#include "platform/processor.hpp"

namespace offstage::detail {

/// An intrusive ring of items: every operation takes constant time, and none allocates.
class ItemList {
 public:
  ItemList() { ends_.next = ends_.previous = &ends_; }
  ItemList(const ItemList&) = delete;
  ItemList& operator=(const ItemList&) = delete;

  bool empty() const { return ends_.next == &ends_; }
  QueueItem* first() const { return after(ends_); }
  /// Null at the end.
  QueueItem* after(const QueueItem& item) const {
    return item.next == &ends_ ? nullptr : item.next;
  }

  void push_front(QueueItem& item) { link(item, ends_, *ends_.next); }
  void push_back(QueueItem& item) { link(item, *ends_.previous, ends_); }

  QueueItem* pop_front() {
    QueueItem* item = first();
    if (item != nullptr) unlink(*item);
    return item;
  }

  /// Moves all of `other` to the back.
  void append(ItemList& other) {
    if (other.empty()) return;
    join(*ends_.previous, *other.ends_.next);
    join(*other.ends_.previous, ends_);
    join(other.ends_, other.ends_);
  }

  /// Takes an item out of whichever list it is in. Returns that list if it is now empty.
  static ItemList* unlink(QueueItem& item) {
    QueueItem* const neighbour = item.next;
    join(*item.previous, *neighbour);
    item.previous = nullptr;
    return neighbour->next == neighbour ? reinterpret_cast<ItemList*>(neighbour) : nullptr;
  }

  static bool is_linked(const QueueItem& item) { return item.previous != nullptr; }

  /// For a walk by `next` or `previous`.
  static bool is_end(const QueueItem& item) {
    return item.task != nullptr && item.task->version < 0;
  }

 private:
  static constexpr TaskInfo end_mark{.version = -1};

  static void join(QueueItem& earlier, QueueItem& later) {
    earlier.next = &later;
    later.previous = &earlier;
  }
  static void link(QueueItem& item, QueueItem& earlier, QueueItem& later) {
    join(earlier, item);
    join(item, later);
  }

  QueueItem ends_{.task = &end_mark};
};

/// Asks for both lines that change cores with a job at once, since each trip can take 250 ns. It
/// reads nothing, so on an item that is not a job it is merely wasted.
inline void prefetch_job(const QueueItem& item) {
  prefetch_to_write(&item);
  prefetch_to_write(reinterpret_cast<const std::byte*>(&item) + sizeof(JobRecord));
}

/// For a list that holds only jobs.
inline JobRecord* as_job(QueueItem* item) { return static_cast<JobRecord*>(item); }

}  // namespace offstage::detail
