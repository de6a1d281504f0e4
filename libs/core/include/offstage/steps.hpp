#pragma once

#include <coroutine>
#include <optional>
#include <type_traits>
#include <utility>

#include "offstage/context.hpp"
#include "offstage/detail/step_frame.hpp"
#include "offstage/result.hpp"

namespace offstage {

/// The return type of a task written as a coroutine:
///
///     static Steps<Response> run(Request request, Context& context) {
///       for (auto& row : request.rows) {
///         work_on(row);
///         co_await context.step();
///       }
///       co_return Response{...};  // or offstage::failure(...)
///     }
///
/// It may also await another `Steps<U>`, which gives a `Result<U>`, and in WebAssembly a promise
/// that is `settled` (web.hpp). It may await nothing else.
template <class T>
class [[nodiscard]] Steps {
 public:
  struct promise_type : detail::StepFrame, detail::Returns<T> {
    Steps get_return_object() {
      current = std::coroutine_handle<promise_type>::from_promise(*this);
      return Steps(detail::StepOwner(*this));
    }
    void unhandled_exception() { this->result.emplace(Unexpected(detail::caught_error())); }

    detail::NextStep await_transform(detail::NextStep step) { return step; }
    template <class W>
      requires std::is_base_of_v<detail::Wait, W>
    W&& await_transform(W&& wait) {
      return std::forward<W>(wait);
    }
    template <class U>
    auto await_transform(Steps<U> inner) {
      return typename Steps<U>::Nested{{}, std::move(inner.owner_), this};
    }
  };

 private:
  template <class U>
  friend class Steps;
  friend detail::StepAccess;

  static Result<T> result_of(detail::StepOwner& owner) {
    return std::move(*static_cast<promise_type&>(owner.frame()).result);
  }

  struct Nested : std::suspend_always {
    detail::StepOwner inner;
    detail::StepFrame* outer;
    void await_suspend(std::coroutine_handle<> waiting) { inner.frame().enter(*outer, waiting); }
    Result<T> await_resume() { return result_of(inner); }
  };

  explicit Steps(detail::StepOwner owner) : owner_(std::move(owner)) {}
  detail::StepOwner owner_;
};

}  // namespace offstage
