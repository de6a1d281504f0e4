#pragma once

#include <utility>

#include "offstage/job.hpp"

namespace offstage {

/// Ties jobs to an object's life. Clearing or destroying it cancels them, and none of their
/// callbacks runs afterwards, so those may capture `this`. It is one pointer, and never allocates.
/// Only the thread that owns its jobs may use it.
class Scope {
 public:
  Scope() = default;
  Scope(Scope&& other) noexcept { take(other); }
  /// Clears this scope first.
  Scope& operator=(Scope&& other) noexcept;
  ~Scope() {
    if (first_ != nullptr) clear();
  }

  /// Takes the job from any other scope, and hands its handle back.
  template <class AnyJob>
    requires requires(AnyJob& job) { detail::JobAccess::handle(job); }
  AnyJob add(AnyJob&& job) {
    link(*detail::JobAccess::handle(job));
    return std::forward<AnyJob>(job);
  }

  /// Does not wait for running tasks. The scope can be used again.
  void clear() noexcept;

 private:
  void link(detail::JobRecord& job);
  void take(Scope& other) noexcept;
  detail::JobRecord* first_ = nullptr;
};

}  // namespace offstage
