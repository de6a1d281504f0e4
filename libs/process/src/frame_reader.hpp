#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>

#include "offstage/message.hpp"
#include "offstage/result.hpp"

namespace offstage::detail {

/// Finds the messages in a stream. Its memory grows with the bytes that have come, never with a
/// length that they state.
class FrameReader {
 public:
  FrameReader();

  /// Where the next bytes go. Take every message first.
  std::span<std::byte> room();
  void add(std::size_t count) { end_ += count; }

  /// Nothing if more bytes are needed. An error names what was found, and is final.
  Result<std::optional<Message>> next();

  bool is_inside_a_frame() const { return begin_ != end_; }

 private:
  class Block;

  std::span<const std::byte> unread() const;
  /// The size of the next frame, or 0 if its lengths have yet to come.
  Result<std::size_t> measure() const;
  Message unpack(std::span<const std::byte> whole) const;

  /// Large attachments refer to it instead of being copied.
  std::shared_ptr<Block> block_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::size_t frame_size_ = 0;
  bool has_seen_a_frame_ = false;
};

}  // namespace offstage::detail
