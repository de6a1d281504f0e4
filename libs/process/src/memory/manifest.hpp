#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "offstage/message.hpp"

namespace offstage::detail::memory {

/// Says that a segment changes hands. Its file, if it has to travel, is in the FileChannel by then.
struct Handover {
  enum class Kind : std::uint32_t {
    // To a worker. Each has a file.
    lent,     ///< an attachment, which the worker may change
    shared,   ///< an attachment, which it may only read
    waiting,  ///< an attachment, which it must copy, since other jobs will run before its own
    spare,    ///< for a Buffer that it will allocate
    // To the owner. The worker no longer maps it.
    back,     ///< an attachment, in what was `lent`
    filled,   ///< an attachment, in a `spare`
    made,     ///< an attachment, in a new file
    dropped,  ///< it is free
    lost,     ///< it is free, but a child of the worker may still map it
  };

  Kind kind = Kind::lent;
  /// Of the attachment in the next message, where it is empty.
  std::uint32_t index = 0;
  std::uint64_t id = 0;
  std::uint64_t size = 0;
};

/// Notes go in a message of their own. No MessagePack begins with this byte.
inline constexpr std::byte manifest_marker{0xC1};

inline Message manifest_of(std::span<const Handover> handovers) {
  Message manifest{std::vector<std::byte>(1 + handovers.size_bytes(), manifest_marker)};
  std::memcpy(&manifest.bytes[1], handovers.data(), handovers.size_bytes());
  return manifest;
}

/// None, unless it is a manifest.
inline std::vector<Handover> handovers_in(const Message& message) {
  if (message.bytes.size() <= sizeof(Handover) || message.bytes[0] != manifest_marker) return {};
  std::vector<Handover> handovers((message.bytes.size() - 1) / sizeof(Handover));
  std::memcpy(handovers.data(), &message.bytes[1], handovers.size() * sizeof(Handover));
  return handovers;
}

/// The attachments that a manifest has brought, until their message comes.
class Arrivals {
 public:
  void add(const Handover& handover, Attachment attachment) {
    waiting_.emplace_back(handover.index, std::move(attachment));
  }

  /// False if the message has no place for one.
  bool fill(Message& message) {
    for (auto& [index, attachment] : waiting_) {
      if (index >= message.attachments.size()) return false;
      message.attachments[index] = std::move(attachment);
    }
    waiting_.clear();
    return true;
  }

 private:
  std::vector<std::pair<std::uint32_t, Attachment>> waiting_;
};

/// Has `send` list each large attachment, and empties those for which it did.
void send_large(Message& message, std::vector<Handover>& handovers, auto send) {
  for (std::uint32_t index = 0; index < message.attachments.size(); ++index) {
    Attachment& attachment = message.attachments[index];
    Handover handover{.index = index, .size = attachment.bytes().size()};
    if (handover.size < least_paged_bytes || !send(attachment, handover)) continue;
    handovers.push_back(handover);
    attachment = {nullptr, std::span<const std::byte>()};
  }
}

}  // namespace offstage::detail::memory
