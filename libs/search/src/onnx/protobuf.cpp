#include "onnx/protobuf.hpp"

namespace offstage::search::detail::protobuf {
namespace {

enum WireType : std::uint8_t { variable = 0, fixed64 = 1, delimited = 2, fixed32 = 5 };

std::optional<Field> take_field(std::string_view& message) {
  const auto tag = take_varint(message);
  if (!tag) return {};
  Field field{.id = *tag >> 3};
  const std::uint64_t type = *tag & 7;
  if (type == fixed64 || type == fixed32) {
    const std::size_t size = type == fixed64 ? 8 : 4;
    if (size > message.size()) return {};
    message.remove_prefix(size);
    return field;
  }

  const std::string_view after_tag = message;
  const auto number = take_varint(message);
  if (number && type == variable) return Field{field.id, *number};
  if (!number || type != delimited || *number > message.size()) return {};
  field.length = after_tag.substr(0, after_tag.size() - message.size());
  field.bytes = message.substr(0, static_cast<std::size_t>(*number));
  message.remove_prefix(field.bytes.size());
  return field;
}

}  // namespace

std::vector<Field> fields_of(std::string_view message) {
  std::vector<Field> fields;
  while (!message.empty()) {
    const auto field = take_field(message);
    if (!field || field->id == 0) return {};
    fields.push_back(*field);
  }
  return fields;
}

Field last_field(std::span<const Field> fields, std::uint64_t id) {
  Field last;
  for (const Field& field : fields) {
    if (field.id == id) last = field;
  }
  return last;
}

std::optional<std::uint64_t> take_varint(std::string_view& bytes) {
  std::uint64_t number = 0;
  for (int shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
    const std::uint64_t byte = static_cast<unsigned char>(bytes.front());
    bytes.remove_prefix(1);
    number |= (byte & 0x7f) << shift;
    if (byte < 0x80) return number;
  }
  return {};
}

std::string varint(std::uint64_t number) {
  std::string bytes;
  for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
  return bytes + static_cast<char>(number);
}

}  // namespace offstage::search::detail::protobuf
