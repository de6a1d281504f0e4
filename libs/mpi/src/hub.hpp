#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

#include "link.hpp"
#include "offstage/port.hpp"

namespace offstage::mpi {

/// Rank 0's end. Its one thread lends ranks to ports, and does the traffic of them all.
class Hub {
 public:
  /// What the hub knows of one port.
  class PortState {
    friend Hub;
    /// An order to send is on its way to the thread.
    std::atomic<bool> is_notified_ = false;

    // Under the hub's mutex.
    bool is_terminating_ = false;
    bool is_terminated_ = false;

    // The thread's alone.
    PortOwner* owner_ = nullptr;
    /// 0 while it has none.
    int rank_ = 0;
    /// When to stop waiting, for a rank or for its rank to close.
    double wait_until_ = 0;
  };

  /// `size` counts the ranks other than 0. Blocks until each of them has made its Link.
  Hub(const OpenMpi& mpi, Communicator communicator, int size);
  Hub(const Hub&) = delete;
  Hub& operator=(const Hub&) = delete;
  /// Dismisses the ranks, and blocks until they have answered. Every port must be terminated.
  ~Hub();

  /// These mean what they do in Port.
  void start(PortState& port, PortOwner& owner) { give({Order::start, &port, &owner}); }
  void notify(PortState& port);
  void kill(PortState& port) { give({Order::kill, &port}); }
  void terminate(PortState& port, Milliseconds grace);

 private:
  struct Order {
    enum What : std::uint8_t { start, send, kill, terminate } what;
    PortState* port;
    PortOwner* owner = nullptr;
    Milliseconds grace{};
  };

  void give(const Order& order);
  void run();
  void obey(const Order& order);
  void hear(Packet packet);
  void send_messages(PortState& port);
  void lend_ranks();
  void finish_terminating(PortState& port);
  void dismiss_ranks();

  const OpenMpi mpi_;
  const int size_;
  Bell bell_;

  std::mutex mutex_;
  std::condition_variable terminated_;
  std::vector<Order> orders_;
  bool is_ending_ = false;

  // The thread's alone.
  Link link_;
  /// By rank. A rank that has no port and is not free has yet to say `closed`.
  std::vector<PortState*> ports_;
  std::set<int> free_ranks_;
  std::vector<PortState*> starting_;
  std::vector<PortState*> closing_;

  std::thread thread_;
};

}  // namespace offstage::mpi
