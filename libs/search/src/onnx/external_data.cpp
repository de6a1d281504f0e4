// The numbers of fields and element types are those of onnx.proto.

#include "onnx/external_data.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <stdexcept>

#include "offstage/detail/text.hpp"
#include "onnx/protobuf.hpp"
#include "platform.hpp"

namespace offstage::search::detail {
namespace {

enum class Message : std::uint8_t { model, function, graph, node, attribute, sparse, tensor };

struct Nesting {
  Message outer;
  std::uint64_t field;
  Message inner;
};

/// Every way from a model to a tensor.
constexpr auto nestings = std::to_array<Nesting>({
    {Message::model, 7, Message::graph},
    {Message::model, 25, Message::function},
    {Message::function, 7, Message::node},
    {Message::function, 11, Message::attribute},
    {Message::graph, 1, Message::node},
    {Message::graph, 5, Message::tensor},
    {Message::graph, 15, Message::sparse},
    {Message::node, 5, Message::attribute},
    {Message::attribute, 5, Message::tensor},
    {Message::attribute, 6, Message::graph},
    {Message::attribute, 10, Message::tensor},
    {Message::attribute, 11, Message::graph},
    {Message::attribute, 22, Message::sparse},
    {Message::attribute, 23, Message::sparse},
    {Message::sparse, 1, Message::tensor},
    {Message::sparse, 2, Message::tensor},
});

/// Protocol Buffers' own parser reads no deeper.
constexpr int most_nestings = 100;

enum TensorField : std::uint8_t {
  dims_field = 1,
  data_type_field = 2,
  raw_data_field = 9,
  external_data_field = 13,
  data_location_field = 14,
};

/// By `data_type`.
constexpr auto element_bits = std::to_array<std::uint8_t>(
    {0, 32, 8, 8, 16, 16, 32, 64, 0, 8, 16, 64, 32, 64, 64, 128, 16, 8, 8, 8, 8, 4, 4, 4, 8, 2, 2});

/// By its shape and type. One that is too large for a model gives some size past that limit.
std::uint64_t bytes_of_tensor(std::span<const protobuf::Field> tensor) {
  const std::uint64_t type = protobuf::last_field(tensor, data_type_field).number;
  double bits = type < element_bits.size() ? element_bits[type] : 0;
  const auto multiply = [&](std::uint64_t size) {
    bits = std::min(bits * static_cast<double>(size), 16.0 * max_model_bytes);
  };
  for (protobuf::Field field : tensor) {
    if (field.id != dims_field) continue;
    if (field.length.empty()) multiply(field.number);
    while (const auto size = protobuf::take_varint(field.bytes)) multiply(*size);
  }
  return (static_cast<std::uint64_t>(bits) + 7) / 8;
}

std::uint64_t byte_count_in(std::string_view key, std::string_view text) {
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error == std::errc() && end == text.data() + text.size()) return count;
  throw std::runtime_error("its external data has the " + std::string(key) + " " +
                           offstage::detail::quoted(text) + ", which is not a count of bytes");
}

bool stays_in_folder(const std::string& location) {
  return !location.empty() && !location.starts_with('/') && !location.contains('\0') &&
         !("/" + location + "/").contains("/../");
}

ExternalData external_data_of(std::span<const protobuf::Field> tensor) {
  ExternalData data;
  for (const protobuf::Field& field : tensor) {
    if (field.id != external_data_field) continue;
    const auto entry = protobuf::fields_of(field.bytes);
    const std::string_view key = protobuf::last_field(entry, 1).bytes;
    const std::string_view value = protobuf::last_field(entry, 2).bytes;
    if (key == "location") data.location = value;
    if (key == "offset") data.offset = byte_count_in(key, value);
    if (key == "length") data.length = byte_count_in(key, value);
  }
  if (!stays_in_folder(data.location)) {
    throw std::runtime_error("its external data " + offstage::detail::quoted(data.location) +
                             " is not a file in the model's folder");
  }
  if (data.length == 0) data.length = bytes_of_tensor(tensor);
  return data;
}

class Embedder {
 public:
  explicit Embedder(std::string_view model) : model_(model) {}

  std::vector<ModelEdit> edits;

  /// Gives the size that `message` has after its edits. Throws `std::runtime_error`.
  std::uint64_t embed(std::string_view message, Message kind, int depth) {
    if (depth > most_nestings) return message.size();
    const auto fields = protobuf::fields_of(message);
    if (kind == Message::tensor) return embed_tensor(message, fields);

    std::uint64_t size = message.size();
    for (const protobuf::Field& field : fields) {
      const auto nesting = std::ranges::find_if(
          nestings, [&](const Nesting& way) { return way.outer == kind && way.field == field.id; });
      if (nesting == nestings.end() || field.bytes.empty()) continue;

      const std::size_t index = edits.size();
      edits.push_back({.at = place_of(field.length), .removed = field.length.size()});
      const std::uint64_t inner = embed(field.bytes, nesting->inner, depth + 1);
      if (edits.size() == index + 1) {
        edits.pop_back();
        continue;
      }
      edits[index].text = protobuf::varint(inner);
      size += edits[index].text.size() + inner - field.length.size() - field.bytes.size();
      require_room(size);
    }
    return size;
  }

 private:
  static void require_room(std::uint64_t size) {
    if (size <= max_model_bytes) return;
    throw std::runtime_error("with its external data " + past_max_model_bytes());
  }

  std::size_t place_of(std::string_view part) const { return part.data() - model_.data(); }

  /// It only appends, since a field that comes again replaces the earlier one.
  std::uint64_t embed_tensor(std::string_view tensor, std::span<const protobuf::Field> fields) {
    if (protobuf::last_field(fields, data_location_field).number != 1) return tensor.size();
    ModelEdit edit{.at = place_of(tensor) + tensor.size(), .data = external_data_of(fields)};
    require_room(edit.data.length);
    edit.text = protobuf::varint(data_location_field << 3) + protobuf::varint(0) +
                protobuf::varint(raw_data_field << 3 | 2) + protobuf::varint(edit.data.length);
    edits.push_back(edit);
    return tensor.size() + edit.text.size() + edit.data.length;
  }

  std::string_view model_;
};

}  // namespace

Result<std::vector<ModelEdit>> edits_to_embed_data(std::span<const std::byte> model) {
  Embedder embedder(protobuf::as_text(model));
  try {
    embedder.embed(protobuf::as_text(model), Message::model, 0);
  } catch (const std::runtime_error& error) {
    return failure(error.what());
  }
  return std::move(embedder.edits);
}

}  // namespace offstage::search::detail
