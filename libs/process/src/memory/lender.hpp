#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "frame_writer.hpp"
#include "memory/manifest.hpp"
#include "memory/stock.hpp"
#include "offstage/clock.hpp"
#include "offstage/result.hpp"

namespace offstage::detail::memory {

/// The owner's account of the segments that one worker has. It trusts nothing that the worker says.
/// What is still lent when it is destroyed is never used again. One thread uses it.
class Lender {
 public:
  explicit Lender(FileChannel& files) : files_(files) {}

  /// Adds the message to `out`, with its large attachments in segments.
  void send(Message message, FrameWriter& out);
  /// Gives it its attachments. False if it was a manifest, which may add to `out`.
  Result<bool> receive(Message& message, FrameWriter& out);

  /// A vector that was copied into a segment is kept for a while, since copying the result back
  /// into it is several times as quick as into fresh memory. This frees those that have waited too
  /// long, and says when to call it again.
  double free_old_vectors(double now);

 private:
  struct Lent {
    SegmentPtr segment{};
    std::shared_ptr<const CountedFile> shared{};
    /// It returns as one, so that `Buffer::release` costs the frame thread nothing.
    bool was_a_vector = false;
    std::optional<Attachment> vector{};
    double lent_at = 0;
  };

  bool lend(Attachment& attachment, Handover& handover);
  bool share(const Attachment& attachment, Handover& handover);
  bool hand_over(const Stream& file, Handover& handover);
  /// False if the handover is not true.
  bool take(const Handover& handover);
  bool take_new(const Handover& handover);
  void arrive(const Handover& handover, Lent lent);
  void offer_spare(std::size_t bytes);
  void flush(FrameWriter& out);

  FileChannel& files_;
  std::map<std::uint64_t, Lent> lent_;
  std::uint64_t last_id_ = 0;
  double free_vectors_at_ = forever.count();
  std::vector<Handover> handovers_;
  Arrivals arrivals_;
};

}  // namespace offstage::detail::memory
