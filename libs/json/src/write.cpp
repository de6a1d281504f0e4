#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "offstage/detail/json.hpp"
#include "offstage/detail/wire/fault.hpp"
#include "offstage/detail/wire/limits.hpp"
#include "offstage/detail/wire/value.hpp"
#include "offstage/shared.hpp"

namespace offstage::json {
namespace {

using detail::Kind;
using detail::Type;

/// Readers that keep numbers as doubles, such as JavaScript, would round anything larger.
constexpr std::uint64_t largest_exact = (std::uint64_t{1} << 53) - 1;

bool is_string(const Type& type) {
  return type.kind == Kind::converted ? is_string(type.element()) : type.kind == Kind::string;
}

class JsonWriter {
 public:
  Result<std::string> run(const Type& type, void* value) {
    try {
      if (write(type, value, 0)) return std::move(text_);
    } catch (...) {
      fault_.exception();
    }
    return fault_.error();
  }

 private:
  bool write(const Type& type, void* value, std::size_t depth) {
    switch (type.kind) {
      case Kind::nothing:
      case Kind::handle:
        return put("null");
      case Kind::boolean:
        return put(*static_cast<bool*>(value) ? "true" : "false");
      case Kind::integer:
        return write_integer(type, value);
      case Kind::real:
        return type.size == sizeof(float) ? write_real(*static_cast<float*>(value))
                                          : write_real(*static_cast<double*>(value));
      case Kind::string:
        return put(quote(*static_cast<std::string*>(value)));
      case Kind::array:
      case Kind::list:
      case Kind::buffer:
        return may_open(depth) && write_items(type.element(), type.items(value), depth + 1);
      case Kind::tuple:
      case Kind::record:
        return may_open(depth) && write_fields(type, value, depth + 1);
      case Kind::map:
        return may_open(depth) && write_map(type, value, depth + 1);
      case Kind::optional:
        return write_or_null(type.element(), type.items(value).first, depth);
      case Kind::variant:
        return may_open(depth) && write_variant(type, value, depth + 1);
      case Kind::shared:
        return write_or_null(type.element(), static_cast<detail::SharedValue*>(value)->value.get(),
                             depth);
      case Kind::converted:
        return write_converted(type, value, depth);
    }
    std::unreachable();
  }

  bool put(std::string_view text) {
    text_ += text;
    return true;
  }

  bool may_open(std::size_t depth) { return depth < detail::max_nesting || fault_.too_deep(); }

  template <class Number>
  bool put_number(Number number) {
    std::array<char, 32> digits{};
    return put(
        {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr});
  }

  bool write_integer(const Type& type, const void* value) {
    const std::uint64_t bits = detail::load_integer(type, value);
    const bool negative = bits > detail::largest(type);
    const std::uint64_t magnitude = negative ? ~bits + 1 : bits;
    const std::string_view quotes = magnitude > largest_exact ? "\"" : "";
    return put(quotes) && put(negative ? "-" : "") && put_number(magnitude) && put(quotes);
  }

  template <class Real>
  bool write_real(Real number) {
    if (std::isnan(number)) return put(R"("NaN")");
    if (std::isinf(number)) return put(number < 0 ? R"("-Infinity")" : R"("Infinity")");
    // Many readers take -0 for the integer 0.
    if (number == 0 && std::signbit(number)) return put("-0.0");
    return put_number(number);
  }

  bool write_or_null(const Type& type, const void* value, std::size_t depth) {
    return value == nullptr ? put("null") : write(type, const_cast<void*>(value), depth);
  }

  bool write_items(const Type& element, detail::Items items, std::size_t depth) {
    put("[");
    for (std::size_t i = 0; i < items.count; ++i) {
      if (i > 0) put(",");
      if (!write(element, detail::item_at(element, items.first, i), depth)) {
        return fault_.in_item(i);
      }
    }
    return put("]");
  }

  bool write_fields(const Type& type, void* value, std::size_t depth) {
    const bool named = type.kind == Kind::record;
    put(named ? "{" : "[");
    for (std::size_t i = 0; i < type.fields.size(); ++i) {
      const detail::Field& field = type.fields[i];
      if (i > 0) put(",");
      if (named) text_.append("\"").append(field.name).append("\":");
      if (!write(field.type(), field.in(value), depth)) {
        return named ? fault_.in_field(field.name) : fault_.in_item(i);
      }
    }
    return put(named ? "}" : "]");
  }

  bool write_map(const Type& type, void* value, std::size_t depth) {
    std::vector<std::pair<std::string, void*>> entries;
    const std::size_t start = text_.size();
    for (const detail::MapEntry& entry : type.entries(value)) {
      if (!write(type.key(), entry.key, depth)) return false;
      entries.emplace_back(text_.substr(start), entry.value);
      text_.resize(start);
    }
    if (!type.ordered) std::ranges::sort(entries);

    const bool as_object = is_string(type.key());
    put(as_object ? "{" : "[");
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (i > 0) put(",");
      put(as_object ? entries[i].first + ":" : "[" + entries[i].first + ",");
      if (!write(type.element(), entries[i].second, depth)) return fault_.in_item(i);
      if (!as_object) put("]");
    }
    return put(as_object ? "}" : "]");
  }

  bool write_variant(const Type& type, void* value, std::size_t depth) {
    const std::size_t index = type.index(value);
    if (index >= type.fields.size()) return fault_.raise("the variant has no value");
    const detail::Field& held = type.fields[index];
    put("[" + std::to_string(index) + ",");
    return write(held.type(), held.in(value), depth) ? put("]") : fault_.in_item(1);
  }

  bool write_converted(const Type& type, const void* value, std::size_t depth) {
    const detail::Value wire(type.element());
    type.to_wire(value, wire.get());
    return write(type.element(), wire.get(), depth);
  }

  std::string text_;
  detail::Fault fault_;
};

}  // namespace

Result<std::string> write(const Type& type, const void* value) {
  return JsonWriter().run(type, const_cast<void*>(value));
}

std::string quote(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace offstage::json
