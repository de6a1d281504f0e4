#pragma once

#include <atomic>
#include <string>

#include "frame_reader.hpp"
#include "frame_writer.hpp"
#include "offstage/port.hpp"
#include "platform/child.hpp"

namespace offstage::detail {

/// What other threads ask of a port's thread. They ring the bell after each change.
struct Orders {
  Bell bell;
  std::atomic<bool> kill = false;
  /// Once this is set the worker is to end, and by force at that time.
  std::atomic<double> end_by = forever.count();

  bool ending() const { return end_by.load() < forever.count(); }
};

/// The life of one worker process, on its port's thread. It never blocks on either pipe.
class Conversation {
 public:
  Conversation(const Command& command, PortOwner& owner, Orders& orders);

  /// Moves messages until the worker is gone or has to go, and says why. The destructor kills it.
  std::string run();

 private:
  void send();
  /// Reads once, and gives the number of bytes.
  std::size_t receive();
  std::string last_words();
  void close(Stream& stream, const char* reason);

  PortOwner& owner_;
  Orders& orders_;
  Child child_;
  FrameReader reader_;
  FrameWriter writer_;
  double pulse_at_;
  /// When to stop waiting for the worker to exit, and what to say then.
  double give_up_at_ = forever.count();
  std::string reason_;
  bool wrote_rubbish_ = false;
};

}  // namespace offstage::detail
