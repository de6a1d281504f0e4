#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "offstage/message.hpp"
#include "offstage/result.hpp"
#include "offstage/shared.hpp"
#include "wire/envelope.hpp"

namespace offstage::detail {

struct Type;

/// The Shared values that one worker holds. Its owner's SharedLedger decides what stays, and counts
/// on each request being decoded before any later `share` or `forget` is applied. One thread at a
/// time may use it.
class SharedCache {
 public:
  /// Copies the payload's bytes. Its type is not known until a request names it.
  void put(std::uint64_t id, envelope::Encoded payload, std::vector<Attachment> attachments);
  /// Jobs that already hold the value keep it.
  void forget(std::uint64_t id);

  /// For the decoder, at `depth` in its value. The first call decodes; then only the value is kept.
  Result<SharedValue> get(std::uint64_t id, const Type& type, std::size_t depth);

 private:
  struct Entry {
    Message encoded{};
    /// Null until it is decoded.
    const Type* type = nullptr;
    SharedValue value{};
  };

  std::map<std::uint64_t, Entry> entries_;
};

}  // namespace offstage::detail
