#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "frame_writer.hpp"
#include "memory/manifest.hpp"
#include "memory/stock.hpp"
#include "offstage/result.hpp"

namespace offstage::detail::memory {

/// A worker's dealings in segments. One thread may send while another receives.
class Borrower {
 public:
  explicit Borrower(FileChannel& files) : files_(files) {}

  /// Adds the message to `out`, with its large attachments in segments that this process can no
  /// longer reach.
  void send(Message message, FrameWriter& out);
  /// Adds word of the segments that have been dropped since the last message.
  void send_drops(FrameWriter& out);
  /// Any thread may call this.
  bool has_drops() const { return unreturned_->has_drops.load(std::memory_order_relaxed); }

  /// Gives it its attachments. False if it was a manifest.
  Result<bool> receive(Message& message);

 private:
  /// A Buffer may be destroyed on any thread, and after this Borrower.
  struct Unreturned {
    std::mutex mutex;
    std::vector<Handover> drops;
    std::atomic<bool> has_drops = false;
    /// Attachments that are still mapped, and for which the owner keeps a file open.
    std::atomic<int> held = 0;
    /// How many in a row were let go too soon to have been touched much.
    std::atomic<int> passed_through = 0;
  };
  class Debt;

  bool give(Attachment& attachment, Handover& handover);
  bool give(SegmentPtr& segment, Handover& handover);
  Mapping::Use use_of(Handover::Kind kind) const;
  bool take(const Handover& handover);

  FileChannel& files_;
  const std::shared_ptr<Unreturned> unreturned_ = std::make_shared<Unreturned>();
  std::uint64_t last_id_ = 0;
  std::vector<Handover> handovers_;
  Arrivals arrivals_;
};

}  // namespace offstage::detail::memory
