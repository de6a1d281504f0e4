#include "offstage/scope.hpp"

#include "job/settle.hpp"

namespace offstage {

// A scope holds no reference: a job that is freed takes itself out.
void detail::leave_scope(JobRecord& job) {
  if (job.scope_link == nullptr) return;
  *job.scope_link = job.scope_next;
  if (job.scope_next != nullptr) job.scope_next->scope_link = job.scope_link;
  job.scope_link = nullptr;
}

void Scope::link(detail::JobRecord& job) {
  job.home->inbox().expect_owner();
  if (job.scope_link == nullptr)
    job.scope_tie.store(detail::ScopeTie::linked, std::memory_order_relaxed);
  detail::leave_scope(job);
  job.scope_next = std::exchange(first_, &job);
  job.scope_link = &first_;
  if (job.scope_next != nullptr) job.scope_next->scope_link = &job.scope_next;
}

void Scope::take(Scope& other) noexcept {
  first_ = std::exchange(other.first_, nullptr);
  if (first_ != nullptr) first_->scope_link = &first_;
}

Scope& Scope::operator=(Scope&& other) noexcept {
  if (this != &other) {
    clear();
    take(other);
  }
  return *this;
}

void Scope::clear() noexcept {
  // A callback may hold the last reference to the object that this scope is a member of.
  Scope leaving(std::move(*this));
  while (leaving.first_ != nullptr) {
    leaving.first_->home->inbox().expect_owner();
    const detail::JobHandle job = detail::share(*leaving.first_);
    detail::leave_scope(*job);
    if (job->scope_tie.exchange(detail::ScopeTie::none) == detail::ScopeTie::owning) {
      detail::release(*job);
    }
    detail::silence(*job);
    detail::cancel(*job);
  }
}

}  // namespace offstage
