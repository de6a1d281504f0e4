#include "hub.hpp"

#include <algorithm>
#include <cstdio>
#include <string>
#include <tuple>
#include <utility>

#include "offstage/thread_options.hpp"
#include "platform/system.hpp"

namespace offstage::mpi {
namespace {

/// A rank that an earlier pool had may be about to close, which is no shortage.
constexpr double wait_for_rank_ms = 250;
constexpr std::chrono::seconds dismissal_limit{30};

}  // namespace

Hub::Hub(const OpenMpi& mpi, Communicator communicator, int size)
    : mpi_(mpi), size_(size), link_(mpi, communicator), ports_(size + 1) {
  for (int rank = 1; rank <= size; ++rank) free_ranks_.insert(rank);
  start_without_signals([this] { thread_ = std::thread([this] { run(); }); });
}

Hub::~Hub() {
  {
    const std::scoped_lock lock(mutex_);
    is_ending_ = true;
  }
  bell_.ring();
  thread_.join();
  dismiss_ranks();
}

void Hub::give(const Order& order) {
  {
    const std::scoped_lock lock(mutex_);
    if (order.port->is_terminating_) return;
    order.port->is_terminating_ = order.what == Order::terminate;
    orders_.push_back(order);
  }
  bell_.ring();
}

void Hub::notify(PortState& port) {
  if (!port.is_notified_.exchange(true)) give({Order::send, &port});
}

void Hub::terminate(PortState& port, Milliseconds grace) {
  give({.what = Order::terminate, .port = &port, .grace = grace});
  std::unique_lock lock(mutex_);
  terminated_.wait(lock, [&] { return port.is_terminated_; });
}

void Hub::run() {
  std::ignore = set_up_this_thread("offstage-mpi", ThreadPriority::background);
  for (std::vector<Order> orders;; orders.clear()) {
    {
      const std::scoped_lock lock(mutex_);
      if (is_ending_) return;
      orders.swap(orders_);
    }
    for (const Order& order : orders) obey(order);
    for (Packet& packet : link_.exchange()) hear(std::move(packet));
    lend_ranks();
    for (PortState* port : std::vector(closing_)) {
      if (steady_milliseconds() >= port->wait_until_) finish_terminating(*port);
    }
    const bool is_unused = std::ssize(free_ranks_) == size_ && !link_.is_sending();
    bell_.wait(is_unused ? forever : link_.next_sleep());
  }
}

void Hub::obey(const Order& order) {
  PortState& port = *order.port;
  switch (order.what) {
    case Order::start:
      port.owner_ = order.owner;
      port.wait_until_ = steady_milliseconds() + wait_for_rank_ms;
      return starting_.push_back(&port);
    case Order::send:
      // An exchange, so that what came before a notify that gave no order is seen.
      port.is_notified_.exchange(false);
      return send_messages(port);
    case Order::kill:
      // It may have crossed the report of a shortage.
      if (std::erase(starting_, &port) == 0 && port.rank_ == 0) return;
      if (const int rank = std::exchange(port.rank_, 0)) {
        ports_[rank] = nullptr;
        link_.send({rank, Kind::abandon});
      }
      return port.owner_->on_death("its rank was abandoned");
    case Order::terminate:
      std::erase(starting_, &port);
      if (port.rank_ == 0) return finish_terminating(port);
      send_messages(port);  // The last cancels.
      link_.send({port.rank_, Kind::close});
      port.wait_until_ = steady_milliseconds() + order.grace.count();
      return closing_.push_back(&port);
  }
}

void Hub::hear(Packet packet) {
  PortState* const port = ports_[packet.rank];
  if (packet.kind == Kind::closed) {
    free_ranks_.insert(packet.rank);
    if (port != nullptr) finish_terminating(*port);
  } else if (port != nullptr) {
    port->owner_->on_message(std::move(packet.message));
    if (!std::ranges::contains(closing_, port)) send_messages(*port);
  }
}

void Hub::send_messages(PortState& port) {
  if (port.rank_ == 0) return;
  while (auto message = port.owner_->next_message()) {
    link_.send({port.rank_, Kind::message, *std::move(message)});
  }
}

void Hub::lend_ranks() {
  std::erase_if(starting_, [this](PortState* port) {
    if (!free_ranks_.empty()) {
      port->rank_ = free_ranks_.extract(free_ranks_.begin()).value();
      ports_[port->rank_] = port;
      link_.send({port->rank_, Kind::open});
      return true;
    }
    if (steady_milliseconds() < port->wait_until_) return false;
    port->owner_->on_shortage("each MPI rank has a pool already, or a task that will not stop");
    return true;
  });
}

void Hub::finish_terminating(PortState& port) {
  std::erase(closing_, &port);
  ports_[port.rank_] = nullptr;
  {
    const std::scoped_lock lock(mutex_);
    port.is_terminated_ = true;
  }
  terminated_.notify_all();
}

void Hub::dismiss_ranks() {
  std::set<int> left;
  for (int rank = 1; rank <= size_; ++rank) {
    left.insert(rank);
    link_.send({rank, Kind::dismiss});
  }
  while (!left.empty() || link_.is_sending()) {
    for (const Packet& packet : link_.exchange()) {
      if (packet.kind == Kind::gone) left.erase(packet.rank);
    }
    if (!left.empty() && link_.quiet_time() > dismissal_limit) {
      log_warnings(LogLevel::warning, "MPI rank " + std::to_string(*left.begin()) +
                                          " does not answer, so the job is aborted");
      std::fflush(nullptr);
      mpi_.abort(mpi_.world, 1);
    }
    std::this_thread::sleep_for(link_.next_sleep());
  }
}

}  // namespace offstage::mpi
