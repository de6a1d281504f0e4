#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "offstage/detail/type.hpp"
#include "offstage/detail/wire/codec.hpp"

namespace offstage::detail {
namespace {

/// Fingerprints are hashes of this text, so any change to it is a change of protocol.
class ShapeWriter {
 public:
  std::string text;

  void write(const Type& type) {
    if (type.kind == Kind::converted) return write(type.element());
    const auto outer = std::ranges::find(open_, &type);
    if (outer != open_.end()) {
      text += "^" + std::to_string(open_.end() - outer);
      return;
    }
    open_.push_back(&type);
    write_kind(type);
    open_.pop_back();
  }

 private:
  void write_kind(const Type& type) {
    switch (type.kind) {
      case Kind::nothing:
        text += "null";
        return;
      case Kind::boolean:
        text += "bool";
        return;
      case Kind::integer:
        // A Buffer's items are sent as they lie in memory, so there the real width matters.
        text += type.is_signed ? "i" : "u";
        text += std::to_string(in_buffer_ ? 8 * type.size : type.bits);
        return;
      case Kind::real:
        text += "f" + std::to_string(8 * type.size);
        return;
      case Kind::string:
        text += "string";
        return;
      case Kind::array:
        return wrap("array<", type.element(), ", " + std::to_string(type.length) + ">");
      case Kind::list:
        return wrap("list<", type.element(), ">");
      case Kind::tuple:
        return write_fields("tuple<", type, ">");
      case Kind::record:
        return write_fields("{", type, "}");
      case Kind::map:
        wrap("map<", type.key(), ", ");
        return wrap("", type.element(), ">");
      case Kind::optional:
        return wrap("optional<", type.element(), ">");
      case Kind::variant:
        return write_fields("variant<", type, ">");
      case Kind::buffer:
        in_buffer_ = true;
        wrap("buffer<", type.element(), ">");
        in_buffer_ = false;
        return;
      case Kind::shared:
        return wrap("shared<", type.element(), ">");
      case Kind::handle:
        text += "handle";
        return;
      case Kind::converted:
        return;
    }
  }

  void wrap(std::string_view before, const Type& type, std::string_view after) {
    text += before;
    write(type);
    text += after;
  }

  void write_fields(std::string_view before, const Type& type, std::string_view after) {
    text += before;
    for (const Field& field : type.fields) {
      text += field.name;
      wrap(field.name.empty() ? "" : ": ", field.type(), &field == &type.fields.back() ? "" : ", ");
    }
    text += after;
  }

  /// The types being written, outermost first. `^N` stands for the Nth from the end.
  std::vector<const Type*> open_;
  bool in_buffer_ = false;
};

}  // namespace

std::string shape_of(const Type& type) {
  ShapeWriter writer;
  writer.write(type);
  return writer.text;
}

std::string schema_of(const Type& request, const Type& response) {
  std::uint64_t hash = 0xcbf29ce484222325;  // 64-bit FNV-1a
  for (const char letter : shape_of(request) + " -> " + shape_of(response)) {
    hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  }
  std::string digits;
  for (int shift = 60; shift >= 0; shift -= 4) digits += "0123456789abcdef"[(hash >> shift) & 15];
  return digits;
}

}  // namespace offstage::detail
