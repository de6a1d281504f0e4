#pragma once

#include <coroutine>
#include <utility>

#include "offstage/detail/returns.hpp"

namespace offstage::detail {

/// Tells a worker that it has something to go on with. It runs nothing itself.
class Waker {
 public:
  virtual void wake() = 0;

 protected:
  ~Waker() = default;
};

/// The base of what Steps may wait for, outside the program: see `settled` in web.hpp.
struct Wait {};

/// One coroutine in a chain of nested Steps. Control passes between them by way of
/// `StepOwner::advance`, since unoptimised builds would grow the stack with each direct transfer.
struct StepFrame {
  StepFrame* root = this;
  std::coroutine_handle<> caller;
  /// Of the root: what to resume next, and whether to do so within the same step.
  std::coroutine_handle<> current;
  bool handed_over = false;
  /// Of the root: it is held up by a Wait, and whom to tell when that is over.
  bool waits = false;
  Waker* waker = nullptr;

  void enter(StepFrame& outer, std::coroutine_handle<> waiting) {
    root = outer.root;
    caller = waiting;
    hand_over(current);
  }
  void hand_over(std::coroutine_handle<> next) const {
    root->current = next;
    root->handed_over = true;
  }

  std::suspend_always initial_suspend() const noexcept { return {}; }
  std::suspend_always final_suspend() const noexcept {
    if (caller) hand_over(caller);
    return {};
  }
};

/// Owns a coroutine of steps, whatever it returns.
class StepOwner {
 public:
  StepOwner() = default;
  explicit StepOwner(StepFrame& frame) : frame_(&frame), handle_(frame.current) {}
  StepOwner(StepOwner&& other) noexcept
      : frame_(other.frame_), handle_(std::exchange(other.handle_, {})) {}
  StepOwner& operator=(StepOwner other) noexcept {
    std::swap(frame_, other.frame_);
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~StepOwner() {
    if (handle_) handle_.destroy();
  }

  explicit operator bool() const noexcept { return static_cast<bool>(handle_); }
  StepFrame& frame() const noexcept { return *frame_; }

  bool waits() const noexcept { return frame_->waits; }

  /// Runs one step, unless it waits. True when that was the last. With no `waker`, a Wait fails.
  bool advance(Waker* waker = nullptr) {
    if (waits()) return false;
    frame_->waker = waker;
    do {
      frame_->current.resume();
    } while (std::exchange(frame_->handed_over, false));
    return handle_.done();
  }

 private:
  StepFrame* frame_ = nullptr;
  std::coroutine_handle<> handle_;
};

struct StepAccess {
  template <class Steps>
  static StepOwner release(Steps steps) {
    return std::move(steps.owner_);
  }
  template <class Steps>
  static auto result_of(StepOwner& owner) {
    return Steps::result_of(owner);
  }
};

}  // namespace offstage::detail
