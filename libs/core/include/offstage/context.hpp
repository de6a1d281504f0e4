#pragma once

#include <coroutine>
#include <cstdint>

#include "offstage/detail/scratch.hpp"
#include "offstage/fork_join.hpp"

namespace offstage {
namespace detail {

struct NextStep : std::suspend_always {};

}  // namespace detail

/// A running task's view of its job and its worker. Use it on the task's thread, until it returns.
/// Work that it has forked runs on other threads too, and may use only `canceled` and the forking.
class Context : public ForkJoin {
 public:
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  /// True once nobody wants the result: return anything, soon. Poll it about once a millisecond.
  virtual bool canceled() = 0;

  /// Call it as often as you like: the owner gets only the latest figures. It never waits for the
  /// owner.
  virtual void progress(std::uint64_t done, std::uint64_t total) = 0;

  /// This worker's own `T`, value-initialised on first use and kept from job to job. It is for
  /// scratch space and memos, and must not change a response. A job that another has given way
  /// to has a different one.
  template <class T>
  T& local() {
    return scratch_->get<T>();
  }

  /// In a task made of `Steps`, `co_await context.step()` lets the worker read its messages, and
  /// run a more urgent job first. A cancelled task ends there, and its locals are destroyed.
  [[nodiscard]] detail::NextStep step() const noexcept { return {}; }

 protected:
  explicit Context(detail::Scratch& scratch, detail::ForkBoard* board = nullptr)
      : ForkJoin(board), scratch_(&scratch) {}
  ~Context() = default;

  detail::Scratch* scratch_;
};

}  // namespace offstage
