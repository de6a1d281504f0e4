#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <nlohmann/json.hpp>
#include <vector>

#include "offstage/detail/json.hpp"
#include "offstage/detail/wire/codec.hpp"
#include "offstage/detail/wire/fault.hpp"
#include "offstage/detail/wire/limits.hpp"
#include "offstage/detail/wire/writer.hpp"

namespace offstage::json {
namespace {

using detail::Kind;
using detail::Type;

constexpr std::size_t longest_message = 240;
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

/// The type that is written in place of a wrapper that is not null.
const Type* unwrapped(const Type* type) {
  while (type != nullptr && (type->kind == Kind::converted || type->kind == Kind::optional ||
                             type->kind == Kind::shared)) {
    type = &type->element();
  }
  return type;
}

template <class Integer>
bool parses_whole(std::string_view text, Integer& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size();
}

/// Emscripten's `from_chars` takes no floats.
bool parses_as_float(const std::string& text, float& number) {
  char* end = nullptr;
  number = std::strtof(text.c_str(), &end);
  return *end == '\0' && std::isfinite(number);
}

/// Rewrites JSON as MessagePack, for the codec to judge. It follows the type only to tell which
/// strings stand for numbers, and which numbers are floats.
class Transcoder final : public nlohmann::json::json_sax_t {
 public:
  explicit Transcoder(const Type* root) : root_(root) {}

  std::vector<std::byte> bytes;
  detail::Fault fault;

  bool null() override {
    out_.nil();
    return counted();
  }

  bool boolean(bool value) override {
    out_.boolean(value);
    return counted();
  }

  /// Only numbers with a minus sign come here, so a zero is -0.
  bool number_integer(std::int64_t value) override {
    value == 0 ? out_.real(-0.0) : out_.integer(value);
    return counted();
  }

  bool number_unsigned(std::uint64_t value) override {
    if (!open_.empty()) open_.back().last_natural = value;
    out_.integer(value);
    return counted();
  }

  bool number_float(double value, const std::string& text) override {
    const Type* type = expected();
    float single = 0;
    if (is(type, Kind::real) && type->size == sizeof(float) && parses_as_float(text, single)) {
      out_.real(single);  // Rounding by way of a double can miss the nearest float.
    } else if (is(type, Kind::integer) && std::abs(value) >= 0x1p53) {
      out_.real(not_a_number);  // It may have lost digits, so it must not pass as whole.
    } else {
      out_.real(value);
    }
    return counted();
  }

  bool string(std::string& text) override {
    if (!write_as_number(text)) out_.string(text);
    return counted();
  }

  bool binary(binary_t& /*bytes*/) override { return false; }

  bool start_array(std::size_t /*count*/) override { return open(false); }
  bool start_object(std::size_t /*count*/) override { return open(true); }
  bool end_array() override { return close(); }
  bool end_object() override { return close(); }

  bool key(std::string& name) override {
    Container& object = open_.back();
    object.member = nullptr;
    if (is(object.type, Kind::map)) object.member = &object.type->element();
    if (is(object.type, Kind::record)) {
      const auto field = std::ranges::find(object.type->fields, name, &detail::Field::name);
      if (field != object.type->fields.end()) object.member = &field->type();
    }
    out_.string(name);
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    const std::string_view what = error.what();  // It starts with the library's id, in brackets.
    return fault.raise("malformed JSON (line 1 is this request's first): " +
                       std::string(what.substr(what.find("] ") + 2, longest_message)));
  }

 private:
  struct Container {
    /// Null if it is not known.
    const Type* type;
    bool is_object;
    /// One `[key, value]` of the map `type`.
    bool is_entry;
    /// Where its count ends, in `bytes`.
    std::size_t head_end;
    std::size_t count = 0;
    const Type* member = nullptr;
    /// The index of a variant, by the time that its value comes.
    std::uint64_t last_natural = 0;
  };

  static bool is(const Type* type, Kind kind) { return type != nullptr && type->kind == kind; }

  static const Type* next_inside(const Container& container) {
    const Type* type = container.type;
    if (type == nullptr || container.is_object) return container.member;
    if (container.is_entry) return container.count == 0 ? &type->key() : &type->element();
    if (type->kind == Kind::map) return type;
    if (type->element != nullptr) return &type->element();
    if (type->kind == Kind::variant && container.count == 0) return nullptr;
    const std::uint64_t index =
        type->kind == Kind::variant ? container.last_natural : container.count;
    return index < type->fields.size() ? &type->fields[index].type() : nullptr;
  }

  const Type* expected() const {
    return unwrapped(open_.empty() ? root_ : next_inside(open_.back()));
  }

  bool write_as_number(const std::string& text) {
    const Type* type = expected();
    if (is(type, Kind::real) && (text == "NaN" || text == "Infinity" || text == "-Infinity")) {
      out_.real(text == "NaN" ? not_a_number : (text[0] == '-' ? -infinity : infinity));
      return true;
    }
    if (!is(type, Kind::integer) || type->bits < 64) return false;
    return write_digits<std::uint64_t>(text) || write_digits<std::int64_t>(text);
  }

  template <class Integer>
  bool write_digits(const std::string& text) {
    Integer number = 0;
    if (!parses_whole(text, number)) return false;
    out_.integer(number);
    return true;
  }

  bool counted() {
    if (!open_.empty()) ++open_.back().count;
    return true;
  }

  bool open(bool is_object) {
    // A map written as pairs takes two levels here, for its one in the codec.
    if (open_.size() == 2 * detail::max_nesting) return fault.too_deep();
    const bool is_entry = !open_.empty() && is(open_.back().type, Kind::map) &&
                          !open_.back().is_object && !open_.back().is_entry;
    // The count is not known yet, so ask for the form with four bytes of it.
    constexpr std::size_t widest = std::numeric_limits<std::uint32_t>::max();
    is_object ? out_.map(widest) : out_.array(widest);
    open_.push_back({expected(), is_object, is_entry, bytes.size()});
    return true;
  }

  bool close() {
    const Container& done = open_.back();
    for (std::size_t i = 0; i < 4; ++i) {
      bytes[done.head_end - 1 - i] = static_cast<std::byte>(done.count >> (8 * i));
    }
    open_.pop_back();
    return counted();
  }

  const Type* root_;
  std::vector<Container> open_;
  detail::Writer out_{bytes};
};

Result<std::vector<std::byte>> transcode(const Type* type, std::string_view text) {
  // The parser would take a NUL for the end of its input, and ignore the rest.
  if (text.contains('\0')) {
    return failure(ErrorCode::bad_payload,
                   "malformed JSON: it has a NUL byte, as UTF-16 does; save it as UTF-8");
  }
  Transcoder transcoder(type);
  if (!nlohmann::json::sax_parse(text, &transcoder)) return transcoder.fault.error();
  return std::move(transcoder.bytes);
}

}  // namespace

Result<void> read(const Type& type, std::string_view text, void* value) {
  return transcode(&type, text).and_then([&](const std::vector<std::byte>& bytes) {
    return detail::decode(type, bytes, {}, nullptr, value);
  });
}

Result<void> check(std::string_view text) {
  return transcode(nullptr, text).transform([](const std::vector<std::byte>& /*bytes*/) {});
}

}  // namespace offstage::json
