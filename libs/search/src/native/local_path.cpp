#include "offstage/detail/text.hpp"
#include "offstage/search/detail/model_paths.hpp"

#include <charconv>

namespace offstage::search::detail {
namespace {

using offstage::detail::lower_case;

/// A percent sign that starts no escape stands for itself, as it does in a browser.
std::string unescaped(std::string_view text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char* digits = text.data() + i + 1;
    unsigned char byte = 0;
    const bool escape = text[i] == '%' && i + 2 < text.size() &&
                        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    bytes += escape ? static_cast<char>(byte) : text[i];
    if (escape) i += 2;
  }
  return bytes;
}

/// `rest` is what follows "file:".
Result<std::string> path_of_file_url(std::string_view rest) {
  rest = rest.substr(0, rest.find_first_of("?#"));
  if (rest.starts_with("//")) {
    const std::string host(rest.substr(2, rest.find('/', 2) - 2));
    if (!host.empty() && lower_case(host) != "localhost") {
      return failure("the file: URL names the host \"" + host + "\"; write file:///FULL/PATH");
    }
    rest.remove_prefix(2 + host.size());
  }
  return unescaped(rest);
}

}  // namespace

Result<std::string> local_path(std::string_view url) {
  constexpr std::string_view file = "file:";
  Result<std::string> path = std::string(url);
  if (lower_case(url.substr(0, file.size())) == file) {
    path = path_of_file_url(url.substr(file.size()));
  } else if (url.contains("://") && url.find(':') < url.find('/')) {
    return failure(*path + " is neither a path nor a file: URL, and only a browser downloads");
  }
  if (path && path->contains('\0')) return failure("the path has a NUL character");
  return path;
}

}  // namespace offstage::search::detail
