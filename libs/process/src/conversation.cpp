#include "conversation.hpp"

#include <algorithm>
#include <utility>

namespace offstage::detail {
namespace {

/// A relay such as `cat` learns that the worker behind it has died only when it next writes to it.
/// So after this much silence it is given an empty frame to pass on.
constexpr double pulse_ms = 500;
/// A dying process closes its pipes before it has a status, which is the better reason.
constexpr double exit_wait_ms = 1000;

}  // namespace

Conversation::Conversation(const Command& command, PortOwner& owner, Orders& orders)
    : owner_(owner),
      orders_(orders),
      child_(command),
      pulse_at_(steady_milliseconds() + pulse_ms) {}

std::string Conversation::run() {
  while (!wrote_rubbish_) {
    orders_.bell.clear();
    if (orders_.kill.load()) return "it was killed";
    if (child_.input) send();

    const double now = steady_milliseconds();
    const double stop_at = std::min(give_up_at_, orders_.end_by.load());
    if (now >= stop_at) break;
    const Milliseconds timeout((child_.input ? std::min(stop_at, pulse_at_) : stop_at) - now);
    const auto events = child_.wait(orders_.bell, child_.input && !writer_.empty(), timeout);
    if (events.has_exited) return last_words();
    if (events.has_output) receive();
  }
  return reason_;
}

void Conversation::send() {
  // Read first, so that the cancels which came before the order to end are sent.
  const bool ending = orders_.ending();
  while (auto message = owner_.next_message()) writer_.add(std::move(*message));

  const double now = steady_milliseconds();
  if (writer_.empty() && now >= pulse_at_) writer_.add({});
  if (!writer_.empty()) pulse_at_ = now + pulse_ms;

  while (!writer_.empty()) {
    const auto written = child_.input.write_some(writer_.pending());
    if (!written) return close(child_.input, "it closed its standard input");
    if (*written == 0) return;
    writer_.consume(*written);
  }
  if (ending) child_.input = {};
}

std::size_t Conversation::receive() {
  const auto count = child_.output.read_some(reader_.room());
  if (!count) {
    close(child_.output, "it closed its standard output");
    return 0;
  }
  reader_.add(*count);
  while (true) {
    auto next = reader_.next();
    if (!next) {
      wrote_rubbish_ = true;
      reason_ = "it wrote " + next.error().message + "; its standard output is for frames alone";
      return 0;
    }
    if (!*next) return *count;
    owner_.on_message(std::move(**next));
  }
}

std::string Conversation::last_words() {
  // Only what is there now: a grandchild could write for ever.
  for (std::size_t left = child_.output_bytes(); left > 0;) {
    const std::size_t count = receive();
    left = count == 0 ? 0 : left - std::min(left, count);
  }
  return wrote_rubbish_ ? reason_ : child_.end();
}

void Conversation::close(Stream& stream, const char* reason) {
  stream = {};
  if (!reason_.empty()) return;
  reason_ = reason;
  give_up_at_ = steady_milliseconds() + exit_wait_ms;
}

}  // namespace offstage::detail
