#include "offstage/inbox.hpp"

#include "job/inbox_core.hpp"

namespace offstage {

Inbox::Inbox(InboxOptions options)
    : core_(new detail::InboxCore(std::move(options))), holds_open_(core_->add_copy(this)) {}

Inbox::Inbox(const Inbox& other) noexcept
    : core_(other.core_), holds_open_(core_->add_copy(this)) {}

Inbox& Inbox::operator=(const Inbox& other) noexcept {
  if (this == &other) return *this;
  const bool held_open = std::exchange(holds_open_, other.core_->add_copy(this));
  std::exchange(core_, other.core_)->remove_copy(held_open);
  return *this;
}

Inbox::~Inbox() { core_->remove_copy(holds_open_); }

std::size_t Inbox::pump(Milliseconds budget, Delivery order) const {
  return core_->pump(budget, order);
}

void Inbox::take_ownership() const { core_->set_owner(std::this_thread::get_id()); }

void Inbox::release_ownership() const {
  core_->expect_owner();
  core_->set_owner({});
}

bool Inbox::wait(Milliseconds timeout) const { return core_->wait(timeout); }

}  // namespace offstage
