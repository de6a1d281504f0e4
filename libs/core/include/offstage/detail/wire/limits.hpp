#pragma once

#include <cstddef>

namespace offstage::detail {

/// Arrays and maps inside each other in one payload. It bounds the stack that a walk needs.
inline constexpr std::size_t max_nesting = 128;

/// A message's bytes and its attachments' together. A port should refuse a longer frame unread.
inline constexpr std::size_t max_message_bytes = std::size_t{1} << 30;

/// The same for a payload. The difference is room for its envelope.
inline constexpr std::size_t max_payload_bytes = max_message_bytes - (std::size_t{1} << 16);

inline constexpr std::size_t max_attachments = std::size_t{1} << 20;

/// One nil can stand for a large empty optional, so a short payload could fill a great deal of
/// memory. The items of its containers may take this much, and `max_expansion` for each byte.
inline constexpr std::size_t free_expansion_bytes = std::size_t{16} << 20;
inline constexpr std::size_t max_expansion = 128;

}  // namespace offstage::detail
