#pragma once

#include <memory>
#include <vector>

#include "frame_reader.hpp"
#include "frame_writer.hpp"
#include "memory/lender.hpp"
#include "memory/ring.hpp"

namespace offstage::detail::memory {

/// The owner's end of the memory that it shares with one worker. Messages go through a Ring, and
/// their large attachments in segments. It never blocks, and one thread uses it.
class OwnerLink {
 public:
  /// Offers one to the worker at the far end of those pipes. Null if that cannot be done. The
  /// worker accepts by sending its first message through it.
  static std::unique_ptr<OwnerLink> offer(FileChannel files, const Stream& input,
                                          const Stream& output);

  OwnerLink(FileChannel files, Mapping halves);

  void add(Message message) { lender_.send(std::move(message), writer_); }
  bool has_unsent() const { return !writer_.empty(); }
  /// Writes what there is room for. True if the caller must now wake the worker.
  bool send(double now);

  /// Reads once, and appends what has come whole. False if there was nothing. An error is final,
  /// and follows the messages that came before it.
  Result<bool> receive(std::vector<Message>& messages);
  /// The bytes that it has read so far.
  std::uint64_t received() const { return received_; }
  /// The error is that the worker has written over the ring, and perhaps over replies.
  bool is_damaged() const { return ring_.is_damaged(); }

  /// Whether `send` or `receive` would get further.
  bool has_work() { return ring_.has_news() || (has_unsent() && ring_.has_room()); }
  /// Has the worker wake this thread from now on. Ask `has_work` after this. True if the caller
  /// must wake the worker first.
  bool fall_asleep();
  void wake_up() { ring_.set_sleep_state(SleepState::awake); }
  /// When the worker will count as stalled, unless it has read what it has been sent.
  double stalls_at();
  /// True once for each stall.
  bool has_stalled(double now);
  /// Frees what has waited too long, and says when to call it again.
  double tidy(double now) { return lender_.free_old_vectors(now); }

 private:
  FileChannel files_;
  const Mapping halves_;
  Ring ring_;
  Lender lender_{files_};
  FrameReader reader_;
  std::uint64_t received_ = 0;
  FrameWriter writer_;
  /// The worker should have read up to there by then.
  std::uint64_t expected_ = 0;
  double expected_at_ = 0;
  double stalls_at_ = forever.count();
};

}  // namespace offstage::detail::memory
