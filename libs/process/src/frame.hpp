#pragma once

#include <array>
#include <cstddef>

/// How messages lie in a stream of bytes: the marker, the envelope's length, the number of
/// attachments, the length of each, the envelope, the attachments. See docs/processes.md.
namespace offstage::detail::frame {

/// No UTF-8 text holds 0xC1, so stray text is refused at its first byte.
inline constexpr std::array marker{std::byte{0xC1}, std::byte{'O'}, std::byte{'F'}, std::byte{'S'}};

/// Lengths and counts are unsigned and little-endian.
inline constexpr std::size_t number_bytes = 4;
inline constexpr std::size_t header_bytes = marker.size() + 2 * number_bytes;

}  // namespace offstage::detail::frame
