#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// As much of Protocol Buffers' wire format as it takes to look into an ONNX file.
namespace offstage::search::detail::protobuf {

struct Field {
  std::uint64_t id = 0;
  /// Of a varint.
  std::uint64_t number = 0;
  /// Of a string, a message or a packed list: the varint that gives its length, and its bytes.
  std::string_view length{};
  std::string_view bytes{};
};

inline std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// The fields of a message, which point into it. A malformed message has none.
std::vector<Field> fields_of(std::string_view message);

/// The last field with this id, which is the one that counts; or an empty one.
Field last_field(std::span<const Field> fields, std::uint64_t id);

/// Removes one from the front of `bytes`.
std::optional<std::uint64_t> take_varint(std::string_view& bytes);

std::string varint(std::uint64_t number);

}  // namespace offstage::search::detail::protobuf
