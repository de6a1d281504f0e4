#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "offstage/detail/type_id.hpp"

namespace offstage {
namespace detail {

struct AttachmentAccess;

}  // namespace detail

/// The bytes of one Buffer, riding beside a message. Copies share those bytes.
class Attachment {
 public:
  /// Adopts the vector. A receiver in this process that holds the last copy takes it back whole.
  template <class T>
  explicit Attachment(std::vector<T> items) : vector_of_(detail::type_id<T>()) {
    auto owned = std::make_shared<std::vector<T>>(std::move(items));
    bytes_ = std::as_bytes(std::span(*owned));
    owner_ = std::move(owned);
  }

  /// Refers to `bytes`, which `owner` keeps alive and unchanged.
  Attachment(std::shared_ptr<const void> owner, std::span<const std::byte> bytes)
      : owner_(std::move(owner)), bytes_(bytes) {}

  std::span<const std::byte> bytes() const noexcept { return bytes_; }

 private:
  friend detail::AttachmentAccess;
  std::shared_ptr<const void> owner_;
  std::span<const std::byte> bytes_;
  detail::TypeId vector_of_;
};

/// What a port carries: one envelope as a MessagePack map, and the buffers that it refers to.
struct Message {
  std::vector<std::byte> bytes{};
  std::vector<Attachment> attachments{};
};

}  // namespace offstage
