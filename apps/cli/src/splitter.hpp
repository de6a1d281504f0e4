#pragma once

#include <cstddef>
#include <istream>
#include <optional>
#include <string>
#include <string_view>

#include "offstage/result.hpp"

namespace offstage::json {

inline constexpr std::size_t max_request_bytes = std::size_t{256} << 20;

/// Cuts a stream into requests. Each is one line, or several while its brackets are open. A line
/// that is cut off or malformed is a request of its own, so that it costs none of those after it.
class Splitter {
 public:
  explicit Splitter(std::istream& in, std::size_t limit = max_request_bytes)
      : in_(in), limit_(limit) {}

  /// The next request's text, or an error for one past the limit, or nothing at the end. It blocks,
  /// but reads no further than the last line of a whole request.
  std::optional<Result<std::string>> next();
  /// The same, but one past the limit is cut short somewhere after it.
  std::optional<std::string> next_text();

 private:
  /// Makes `line_` the next line that is not blank, unless it already holds one.
  bool fill_line();
  bool read_line();

  std::istream& in_;
  std::size_t limit_;
  /// Cut short soon after the limit.
  std::string line_;
};

}  // namespace offstage::json
