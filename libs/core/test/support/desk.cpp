#include "support/desk.hpp"

#include <stdexcept>
#include <thread>

namespace test {

using offstage::Milliseconds;
using offstage::Reply;
using offstage::ServiceContext;

Desk::Desk(int total) : history_{total} {
  if (total < 0) throw std::invalid_argument("the desk is in debt");
}

int Desk::handle(Add request, ServiceContext& context) {
  const int total = history_.emplace_back(history_.back() + request.amount);
  context.emit(Changed{std::vector(history_)});
  for (auto& [wanted, reply] : awaiting_) {
    if (total >= wanted) reply.send(total);
  }
  std::erase_if(awaiting_, [&](const auto& waiting) { return total >= waiting.first; });
  return total;
}

void Desk::handle(Await request, Reply<int> reply) {
  reply.context().progress(0, 1);
  awaiting_.emplace_back(request.total, std::move(reply));
}

offstage::Steps<bool> Desk::handle(Think request, ServiceContext& context) {
  context.progress(0, 1);
  for (int step = 1; step != request.steps; ++step) {
    if (context.interrupted()) co_return true;
    std::this_thread::yield();
    co_await context.step();
  }
  co_return false;
}

void Desk::handle(Metronome request, Reply<int> reply) {
  metronome_ = request;
  reply.context().tick_in(Milliseconds(request.every_ms));
  reply.context().progress(0, 1);
  metronome_reply_ = std::move(reply);
}

Milliseconds Desk::tick(ServiceContext& context) {
  if (metronome_.count == 0) return offstage::forever;
  context.emit(Ticked{--metronome_.count});
  if (metronome_.count == 0) metronome_reply_->send(history_.back());
  return Milliseconds(metronome_.every_ms);
}

void Desk::handle(const Fumble& request, Reply<std::string> reply) {
  if (request.how == "throw") throw std::runtime_error("spilt the ink");
  if (request.how == "drop") return;
  reply.send(request.how);
  reply.send(request.how + " again");
}

int Desk::handle(const Unwrap& request, ServiceContext& /*context*/) {
  const auto number = request.handle.get<const int>();
  return number ? *number : -1;
}

offstage::Registry desk() { return offstage::service<Desk>(100); }

}  // namespace test
