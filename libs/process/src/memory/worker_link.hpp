#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>

#include "frame_reader.hpp"
#include "frame_writer.hpp"
#include "memory/borrower.hpp"
#include "memory/ring.hpp"
#include "memory/spinner.hpp"

namespace offstage::detail::memory {

/// A worker's end of the memory that it shares with its owner. The thread that runs jobs fetches
/// messages between them, and the reader does when the owner wakes it.
class WorkerLink {
 public:
  /// The owner's half is mapped to read only, so a task cannot change another job's request there.
  struct Halves {
    Mapping owners;
    Mapping ours;
  };
  using Receive = std::function<void(Message)>;

  /// Null unless the owner at the far end of those pipes has offered one. Any thread may call
  /// `wake_owner`.
  static std::unique_ptr<WorkerLink> accept(const Stream& input, const Stream& output,
                                            std::function<void()> wake_owner);

  WorkerLink(FileChannel files, Halves halves, std::function<void()> wake_owner);

  // Any thread may call these two.

  /// It blocks while the ring is full.
  void send(Message message);
  /// Passes on all that has come. An error says what the worker was sent, and is final.
  Result<void> fetch(const Receive& receive);

  /// For `WorkerEnd::run`. It fetches, and if `is_idle` may wait a moment for a message.
  Result<void> look(bool is_idle, const Receive& receive);

 private:
  /// It needs `send_mutex_`.
  void flush();
  Result<void> await_message(const Receive& receive);

  const stock::Use use_;
  FileChannel files_;
  const Halves halves_;
  const std::function<void()> wake_owner_;
  Ring ring_;
  Borrower borrower_{files_};

  std::mutex send_mutex_;
  FrameWriter writer_;

  std::mutex fetch_mutex_;
  std::atomic<bool> is_fetching_ = false;
  FrameReader reader_;
  std::atomic<std::uint64_t> passed_on_ = 0;

  // For the thread that runs jobs.
  Spinner spinner_;
  bool is_asleep_ = true;
  double next_look_at_ = 0;
  std::uint64_t passed_on_before_ = 0;
};

}  // namespace offstage::detail::memory
