#include "protocol_fields.hpp"

#include <algorithm>

#include "wire/fault.hpp"

namespace offstage::search::detail {
namespace {

using offstage::detail::quoted;

constexpr std::string_view spaces = " \t\r\n";
constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
  return text.substr(0, text.find_last_not_of(spaces) + 1);
}

/// In lower case, with nothing between its words.
std::string folded(std::string_view name) {
  std::string letters;
  for (const char letter : name) {
    if (letter == '_' || letter == '-' || letter == ' ') continue;
    letters += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + 'a' - 'A') : letter;
  }
  return letters;
}

/// Whether a letter is added, dropped, changed, or swapped with the next.
bool one_slip_apart(std::string_view a, std::string_view b) {
  while (!a.empty() && b.starts_with(a.front())) a.remove_prefix(1), b.remove_prefix(1);
  while (!a.empty() && b.ends_with(a.back())) a.remove_suffix(1), b.remove_suffix(1);
  const bool swapped = a.size() == 2 && b.size() == 2 && a[0] == b[1] && a[1] == b[0];
  return swapped || (a.size() <= 1 && b.size() <= 1);
}

/// Such as "budget_s", "maxSim" or "model". Short names, and other words such as "match" for
/// "batch", are too easily near by chance.
bool misspells(std::string_view given, std::string_view name) {
  const std::string a = folded(given);
  const std::string b = folded(name);
  return a == b || (std::min(a.size(), b.size()) >= 5 && a[0] == b[0] &&
                    (b.starts_with(a) || one_slip_apart(a, b)));
}

/// Where the string that opens at `at` closes, or else the end of the text.
std::size_t closing_quote(std::string_view text, std::size_t at) {
  for (++at; at < text.size() && text[at] != '"'; ++at) {
    if (text[at] == '\\') ++at;
  }
  return at;
}

}  // namespace

std::optional<std::string> string_in(std::string_view text) {
  std::string held;
  if (!json::read(offstage::detail::type_of<std::string>(), text, &held)) return std::nullopt;
  return held;
}

Outline::Outline(std::string_view text) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  text = trimmed(text);
  if (!text.starts_with('{') && !text.starts_with('[')) return;
  bracket = text.front();

  int level = depth = 1;
  for (std::size_t i = 1, start = 1; i < text.size() && level > 0; ++i) {
    const char letter = text[i];
    if (letter == '"') i = closing_quote(text, i);
    if (letter == '{' || letter == '[') depth = std::max(depth, ++level);
    if (letter == '}' || letter == ']') --level;
    if (level == 0 || (level == 1 && (letter == ',' || letter == ':'))) {
      const std::string_view part = trimmed(text.substr(start, i - start));
      if (!part.empty()) parts.push_back(part);
      start = i + 1;
    }
  }
}

Fields::Fields(const Outline& object) {
  for (std::size_t i = 0; object.bracket == '{' && i + 1 < object.parts.size(); i += 2) {
    std::string value(object.parts[i + 1]);
    std::erase_if(value, [](char letter) { return letter == '\n' || letter == '\r'; });
    fields_.emplace_back(string_in(object.parts[i]).value_or(""), std::move(value));
  }
}

std::string_view Fields::text(std::string_view name) const {
  for (const auto& [given, value] : fields_) {
    if (given == name) return value;
  }
  return "null";
}

std::string Fields::word(std::string_view name) const {
  return string_in(text(name)).value_or(std::string(text(name)));
}

void Fields::expect(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) {
    const auto count = std::ranges::count(fields_, name, &decltype(fields_)::value_type::first);
    if (count > 1) throw std::runtime_error("field " + quoted(name) + " is given twice");
    if (count == 1) continue;
    for (const auto& [given, value] : fields_) {
      if (misspells(given, name)) {
        throw std::runtime_error(offstage::detail::unknown_name("field", given, {&name, 1}));
      }
    }
  }
}

std::string_view Fields::required(std::string_view name) const {
  if (!has(name)) throw std::runtime_error("missing field " + quoted(name));
  return text(name);
}

void Fields::read(std::string_view name, const offstage::detail::Type& type, void* value) const {
  if (const Result<void> read = json::read(type, text(name), value); !read) {
    throw std::runtime_error(std::string(name) + ": " + read.error().message);
  }
}

Object& Object::raw(std::string_view name, std::string_view text) {
  fields_.append(fields_.empty() ? "\"" : ",\"").append(name).append("\":").append(text);
  return *this;
}

Object& Object::merge(const Object& other) {
  if (!fields_.empty() && !other.fields_.empty()) fields_ += ',';
  fields_ += other.fields_;
  return *this;
}

}  // namespace offstage::search::detail
