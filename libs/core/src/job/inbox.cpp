#include "offstage/inbox.hpp"

#include "job/inbox_core.hpp"

namespace offstage {

Inbox::Inbox(InboxOptions options) : core_(new detail::InboxCore(std::move(options))) {
  core_->add_user();
}

Inbox::Inbox(const Inbox& other) noexcept : core_(other.core_) { core_->add_user(); }

Inbox& Inbox::operator=(Inbox other) noexcept {
  std::swap(core_, other.core_);
  return *this;
}

Inbox::~Inbox() { core_->remove_user(); }

std::size_t Inbox::pump(Milliseconds budget) const { return core_->pump(budget); }

bool Inbox::wait(Milliseconds timeout) const { return core_->wait(timeout); }

}  // namespace offstage
