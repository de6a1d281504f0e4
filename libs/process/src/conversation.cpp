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
    : owner_(owner), orders_(orders), pulse_at_(steady_milliseconds() + pulse_ms) {
  Stream far_end;
  memory::FileChannel files = memory::FileChannel::open(far_end);
  child_.emplace(command, far_end);
  far_end = {};
  link_ = memory::OwnerLink::offer(std::move(files), child_->input, child_->output);
}

Conversation::Ending Conversation::run() {
  struct Known {
    ~Known() { orders.conversation = nullptr; }
    Orders& orders;
  };
  turn_.lock();
  const Known known{orders_};
  return converse();
}

auto Conversation::without_turn(auto action) {
  struct Released {
    ~Released() { turn.lock(); }
    std::unique_lock<std::mutex>& turn;
  };
  turn_.unlock();
  const Released released{turn_};
  return action();
}

Conversation::Ending Conversation::converse() {
  const auto has_orders = [this] { return orders_.kill.load() || orders_.ending(); };
  while (!has_failed_) {
    orders_.bell.clear();
    if (orders_.kill.load()) return {"it was killed"};
    const double now = steady_milliseconds();
    if (child_->input) send(now);

    const double stop_at = std::min(give_up_at_, orders_.end_by.load());
    if (now >= stop_at) break;
    if (orders_.turn.is_lent(now) && !has_orders()) {
      without_turn([&] { orders_.turn.stand_aside(has_orders); });
    } else if (!is_linked_ || !child_->input || !listen()) {
      const auto events = sleep(now, stop_at);
      if (events.has_exited) return last_words();
      events.has_output ? static_cast<void>(receive_from_pipe()) : empty_memory();
    }
  }
  return ending_;
}

bool Conversation::listen() {
  if (receive_from_memory() || has_failed_) return true;
  const bool has_work = spinner_.until([this] {
    return link_->has_work() || orders_.bell.is_rung() ||
           orders_.turn.is_lent(steady_milliseconds());
  });
  if (has_work) receive_from_memory();
  return has_work;
}

void Conversation::help(Orders& orders, const std::function<bool()>& is_over) {
  if (orders.conversation.load() == nullptr) return;
  const double now = steady_milliseconds();
  if (!orders.turn.is_in_a_tight_loop(now)) return;
  orders.turn.borrow(now);
  std::unique_lock turn(orders.turn.mutex, std::defer_lock);
  memory::Spinner().until([&] { return turn.try_lock() || is_over(); });
  Conversation* const conversation = turn ? orders.conversation.load() : nullptr;
  const bool has_ended = conversation != nullptr ? conversation->carry_until(is_over) : is_over();
  if (turn) turn.unlock();
  if (!has_ended) orders.turn.give_back();
  if (!orders.turn.is_aside()) orders.bell.ring();
}

bool Conversation::carry_until(const std::function<bool()>& is_over) {
  if (!child_->input) return false;
  const auto has_work = [&] { return link_->has_work() || orders_.bell.is_rung() || is_over(); };
  try {
    while (true) {
      const double now = steady_milliseconds();
      orders_.turn.borrow(now);
      orders_.bell.clear();
      send_to_memory(now);
      if (owes_pulse_ || has_failed_) return false;
      if (is_over()) return true;
      if (!helpers_spinner_.until(has_work)) return false;
      receive_from_memory();
    }
  } catch (const std::exception& error) {
    has_failed_ = true;
    ending_ = {error.what()};
  }
  return false;
}

void Conversation::send_to_memory(double now) {
  // A few at a time, so that the worker runs the first while the next are encoded.
  constexpr int batch = 8;
  for (int count = 1; auto message = owner_.next_message(); ++count) {
    link_->add(std::move(*message));
    if (count % batch == 0) owes_pulse_ |= link_->send(now);
  }
  owes_pulse_ |= link_->send(now);
  link_->tidy(now);
}

void Conversation::send(double now) {
  // Read first, so that the cancels which came before the order to end are sent.
  const bool ending = orders_.ending();
  if (is_linked_) {
    send_to_memory(now);
    if (std::exchange(owes_pulse_, false)) pulse(now);
    if (link_->has_stalled(now)) {
      empty_memory();
      owner_.on_stall();
      orders_.bell.ring();
    }
  } else {
    while (auto message = owner_.next_message()) writer_.add(std::move(*message));
    if (!writer_.empty() || now >= pulse_at_) pulse(now);
  }
  write_pipe();
  if (ending && writer_.empty() && !(is_linked_ && link_->has_unsent())) child_->input = {};
}

void Conversation::pulse(double now) {
  if (writer_.empty()) writer_.add({});
  pulse_at_ = now + pulse_ms;
}

void Conversation::write_pipe() {
  while (child_->input && !writer_.empty()) {
    const auto written = child_->input.write_some(writer_.pending());
    if (!written) return close(child_->input, "it closed its standard input");
    if (*written == 0) return;
    writer_.consume(*written);
  }
}

Child::Events Conversation::sleep(double now, double until) {
  if (is_linked_) {
    if (link_->fall_asleep()) pulse(now);
    write_pipe();
    until = std::min(until, link_->tidy(now));
    if (child_->input) until = link_->has_work() ? now : std::min(until, link_->stalls_at());
  } else if (child_->input) {
    until = std::min(until, pulse_at_);
  }
  const bool has_input = child_->input && !writer_.empty();
  const Milliseconds timeout(std::min(until, give_up_at_) - now);
  const auto events = without_turn([&] { return child_->wait(orders_.bell, has_input, timeout); });
  if (is_linked_) link_->wake_up();
  spinner_.woke();
  return events;
}

void Conversation::deliver() {
  if (received_.empty()) return;
  owner_.on_messages(received_);
  received_.clear();
}

std::size_t Conversation::receive_from_pipe() {
  const auto count = child_->output.read_some(reader_.room());
  // Replies that came before these bytes must not be lost if the bytes are rubbish.
  empty_memory();
  if (has_failed_) return 0;
  if (!count) {
    close(child_->output, "it closed its standard output");
    return 0;
  }
  reader_.add(*count);
  auto next = reader_.next();
  for (; next && *next; next = reader_.next()) received_.push_back(std::move(**next));
  if (!received_.empty() && !is_linked_) link_.reset();
  deliver();
  // The first pulse says that the ring holds `ready`, and shows that no banner came before it.
  if (next && *count != 0 && !is_linked_) receive_from_memory();
  if (next) return *count;
  has_failed_ = true;
  ending_ = {"it wrote " + next.error().message + "; its standard output is for frames alone"};
  return 0;
}

bool Conversation::receive_from_memory() {
  if (!link_ || has_failed_) return false;
  const Result<bool> has_read = link_->receive(received_);
  if (!received_.empty() && !std::exchange(is_linked_, true)) orders_.conversation = this;
  deliver();
  if (has_read) return *has_read;
  has_failed_ = true;
  ending_ = {has_read.error().message, link_->is_damaged()};
  return false;
}

void Conversation::empty_memory() {
  if (!is_linked_) return;
  const std::uint64_t last = link_->received() + memory::RingHalf::capacity;
  while (receive_from_memory() && link_->received() <= last) {
  }
}

Conversation::Ending Conversation::last_words() {
  empty_memory();
  // Only what is there now: a grandchild could write for ever.
  for (std::size_t left = child_->output_bytes(); left > 0;) {
    const std::size_t count = receive_from_pipe();
    left = count == 0 ? 0 : left - std::min(left, count);
  }
  return has_failed_ ? ending_ : Ending{child_->end()};
}

void Conversation::close(Stream& stream, const char* reason) {
  stream = {};
  if (!ending_.reason.empty()) return;
  ending_ = {reason};
  give_up_at_ = steady_milliseconds() + exit_wait_ms;
}

}  // namespace offstage::detail
