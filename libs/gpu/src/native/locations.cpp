#include "locations.hpp"

#include <algorithm>
#include <string_view>

namespace offstage::gpu::detail {
namespace {

constexpr std::string_view line_ends = "\n\v\f\r";
constexpr std::string_view blanks = " \t\n\v\f\r";

/// With spaces in their place. Block comments nest.
std::string without_comments(std::string_view code) {
  std::string bare;
  for (int depth = 0; !code.empty();) {
    std::size_t length = 1;
    bool is_comment = depth > 0;
    if (code.starts_with("/*") || (depth > 0 && code.starts_with("*/"))) {
      depth += code[0] == '/' ? 1 : -1;
      length = 2;
      is_comment = true;
    } else if (depth == 0 && code.starts_with("//")) {
      length = std::min(code.find_first_of(line_ends), code.size());
      is_comment = true;
    }
    bare += is_comment ? ' ' : code[0];
    code.remove_prefix(length);
  }
  return bare;
}

/// Takes `word` from the front, if it is there after any blanks.
bool take(std::string_view& code, std::string_view word) {
  code.remove_prefix(std::min(code.find_first_not_of(blanks), code.size()));
  if (!code.starts_with(word)) return false;
  code.remove_prefix(word.size());
  return true;
}

/// Takes what follows an opening parenthesis, up to its partner.
std::string_view take_argument(std::string_view& code) {
  std::size_t length = 0;
  for (int depth = 1; length < code.size(); ++length) {
    if (code[length] == '(') ++depth;
    if (code[length] == ')' && --depth == 0) break;
  }
  const std::string_view inside = code.substr(0, length);
  code.remove_prefix(length);
  return inside;
}

}  // namespace

std::string with_locations_checked(std::string code) {
  const std::string bare = without_comments(code);
  for (std::string_view rest = bare; rest.contains('@');) {
    rest.remove_prefix(rest.find('@') + 1);
    if (!take(rest, "location") || !take(rest, "(")) continue;
    const std::string_view location = take_argument(rest);
    if (location.size() == 1 && location[0] >= '0' && location[0] <= '9') continue;
    code.append("\nconst_assert 16 > (").append(location).append("); // The last @location is 15.");
  }
  return code;
}

}  // namespace offstage::gpu::detail
