#pragma once

#include <emscripten/val.h>

#include <coroutine>
#include <utility>

#include "offstage/detail/step_frame.hpp"
#include "offstage/result.hpp"

namespace offstage::detail {

/// One wait for a promise. JavaScript holds its address until it settles or is destroyed.
class Settlement : public Wait {
 public:
  explicit Settlement(emscripten::val promise) : promise_(std::move(promise)) {}
  Settlement(const Settlement&) = delete;
  Settlement& operator=(const Settlement&) = delete;
  ~Settlement();

  static bool await_ready() noexcept { return false; }
  template <class Frame>
  bool await_suspend(std::coroutine_handle<Frame> waiting) {
    return hold_up(*waiting.promise().root);
  }
  Result<emscripten::val> await_resume() { return std::move(outcome_); }

  /// This may be gone once it returns.
  void settle(Result<emscripten::val> outcome);

 private:
  bool hold_up(StepFrame& root);

  emscripten::val promise_;
  emscripten::val watch_;
  StepFrame* root_ = nullptr;
  Result<emscripten::val> outcome_;
};

}  // namespace offstage::detail
