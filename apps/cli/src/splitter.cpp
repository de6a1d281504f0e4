#include "splitter.hpp"

#include <cstdio>
#include <utility>

#include "offstage/detail/json.hpp"
#include "offstage/detail/text.hpp"

namespace offstage::json {
namespace {

using offstage::detail::byte_order_mark;

constexpr std::string_view spaces = " \t";

std::size_t indent_of(std::string_view line) { return line.find_first_not_of(spaces); }

/// Follows the brackets of a request, to tell which lines belong to it.
class Outline {
 public:
  explicit Outline(std::string_view first_line) : indent_(indent_of(first_line)) {
    add(first_line);
    pretty_ = !open_.empty() && first_line.find_last_not_of(spaces) == indent_;
  }

  void add(std::string_view line) {
    bool in_string = false;  // JSON strings never span lines.
    for (std::size_t i = 0; i < line.size(); ++i) {
      const char letter = line[i];
      if (letter == '"') in_string = !in_string;
      if (in_string && letter == '\\') ++i;
      if (in_string || spaces.contains(letter)) continue;
      if (letter == '{' || letter == '[') open_ += letter;
      if ((letter == '}' || letter == ']') && !open_.empty()) open_.pop_back();
      last_ = letter;
    }
  }

  bool is_open() const { return !open_.empty(); }

  /// Whether `line` goes on with this request, rather than starting the next after a cut.
  bool continues_with(std::string_view line) const {
    const std::size_t indent = indent_of(line);
    if (indent > indent_ || std::string_view("\"}],").contains(line[indent])) return true;
    const bool wants_value = last_ == ':' || last_ == '[' || (last_ == ',' && open_.back() == '[');
    return pretty_ && (line[indent] != '{' || wants_value);
  }

 private:
  std::size_t indent_;
  /// The first line is one bracket, as a pretty-printer writes it.
  bool pretty_ = false;
  std::string open_;
  /// The last character that is neither a space nor inside a string.
  char last_ = 0;
};

}  // namespace

std::optional<Result<std::string>> Splitter::next() {
  return next_text().transform([&](std::string text) -> Result<std::string> {
    if (text.size() <= limit_) return text;
    return failure(ErrorCode::bad_payload,
                   "the request is longer than the limit of " + std::to_string(limit_) + " bytes");
  });
}

std::optional<std::string> Splitter::next_text() {
  if (!fill_line()) return std::nullopt;
  std::string text = std::exchange(line_, {});
  Outline outline(text);
  if (text.size() <= limit_ && outline.is_open() && is_unfinished(text + "\n")) {
    while (outline.is_open() && fill_line() && outline.continues_with(line_)) {
      outline.add(line_);
      if (text.size() <= limit_) text.append("\n").append(line_);
      line_.clear();
    }
  }
  return text;
}

bool Splitter::fill_line() {
  while (indent_of(line_) == std::string::npos) {
    if (!read_line()) return false;
    // On any line, since files that each have one are often joined.
    if (line_.starts_with(byte_order_mark)) line_.erase(0, byte_order_mark.size());
  }
  return true;
}

bool Splitter::read_line() {
  line_.clear();
  try {
    // Either character ends a line. What lies between CR and LF is blank, and so is skipped.
    for (int letter = 0; in_.good() && (letter = in_.rdbuf()->sbumpc()) != EOF;) {
      if (letter == '\n' || letter == '\r') return true;
      if (line_.size() <= limit_ + byte_order_mark.size()) line_ += static_cast<char>(letter);
    }
    in_.setstate(std::ios::eofbit);
  } catch (const std::ios::failure&) {
    in_.setstate(std::ios::badbit);
  }
  return !line_.empty();
}

}  // namespace offstage::json
