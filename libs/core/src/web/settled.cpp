// Steps that await a promise. The other half is js/settled.js.

#include <emscripten/em_macros.h>

#include "offstage/detail/web/js_object.hpp"
#include "offstage/detail/web/settlement.hpp"

extern "C" {
emscripten::EM_VAL offstage_promise_watch(emscripten::EM_VAL promise, void* settlement);
void offstage_promise_ignore(emscripten::EM_VAL watch);
}

namespace offstage::detail {

Settlement::~Settlement() {
  if (root_ != nullptr) offstage_promise_ignore(watch_.as_handle());
}

bool Settlement::hold_up(StepFrame& root) {
  watch_ = val::take_ownership(offstage_promise_watch(promise_.as_handle(), this));
  root_ = &root;
  root.waits = root.waker != nullptr;
  if (!root.waits) outcome_ = failure("steps that are run straight through cannot await a promise");
  return root.waits;
}

void Settlement::settle(Result<val> outcome) {
  outcome_ = std::move(outcome);
  StepFrame& root = *std::exchange(root_, nullptr);
  root.waits = false;
  root.waker->wake();
}

/// Adopts `value`. `reason` is null unless the promise was rejected.
extern "C" EMSCRIPTEN_KEEPALIVE void offstage_promise_settled(void* settlement, EM_VAL value,
                                                              const char* reason) {
  auto& waiting = *static_cast<Settlement*>(settlement);
  if (reason != nullptr) return waiting.settle(failure(reason));
  waiting.settle(val::take_ownership(value));
}

}  // namespace offstage::detail
