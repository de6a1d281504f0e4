#pragma once

/// @file
/// Experimental: this may change in the next release.

#include <concepts>
#include <cstddef>
#include <memory>
#include <new>
#include <utility>

#include "offstage/detail/task_info.hpp"
#include "offstage/fork_join.hpp"

namespace offstage {
namespace detail {

struct Fork;

/// One function of a TaskGroup, at the start of a block from the group's board.
struct GroupItem {
  /// Calls the function if `call` is set, and destroys it, also when it throws.
  void (*consume)(GroupItem& item, bool call);
  std::size_t bytes;
  GroupItem* next = nullptr;
};

template <class F>
struct GroupItemOf : GroupItem {
  static void consume_own(GroupItem& item, bool call) {
    const auto destroy = [](GroupItemOf* own) { std::destroy_at(&own->work); };
    const std::unique_ptr<GroupItemOf, decltype(destroy)> own(static_cast<GroupItemOf*>(&item));
    if (call) own->work();
  }

  F work;
};

}  // namespace detail

/// Functions that run on a pool's free workers, and on the thread that waits for them.
///
///     TaskGroup group(pool);          // or a task's context
///     group.run([&] { sort(left); });
///     sort(right);
///     group.wait();
///
/// Any thread may call any method, also from inside one of the functions, but for `wait`. It may
/// outlive its pool. With no free worker, or no threads at all, `wait` runs the functions in order.
class TaskGroup {
 public:
  explicit TaskGroup(const ForkJoin& workers);
  TaskGroup(const TaskGroup&) = delete;
  TaskGroup& operator=(const TaskGroup&) = delete;
  /// Waits, and cancels first if an exception is passing. What a function threw goes to stderr.
  ~TaskGroup();

  /// Never waits for a function. Once warm it allocates nothing, if `work` has 960 bytes or fewer.
  template <std::invocable F>
  void run(F work) {
    using Item = detail::GroupItemOf<F>;
    static_assert(alignof(Item) <= detail::slot_alignment, "it may be aligned to 64 at most");
    add(*::new (allocate(sizeof(Item))) Item{{&Item::consume_own, sizeof(Item)}, std::move(work)});
  }

  /// Blocks until every function has ended, those that they add included. Meanwhile it runs them,
  /// and the loops and groups that they start, but nothing else. It throws the first exception that
  /// any of them threw. The group can then be used again.
  void wait();

  /// Until `wait` returns, functions that have not begun are destroyed unrun. An exception from one
  /// of them does the same.
  void cancel();
  /// For a long function to poll.
  bool canceled() const;

 private:
  void* allocate(std::size_t bytes);
  void add(detail::GroupItem& item);

  std::shared_ptr<detail::ForkBoard> board_;
  detail::Fork& fork_;
  int exceptions_at_start_;
};

}  // namespace offstage
