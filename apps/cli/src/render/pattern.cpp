#include "render/pattern.hpp"

#include <filesystem>
#include <regex>

namespace offstage::cli::script {
namespace {

/// The compiler of regular expressions recurses for each character.
constexpr std::size_t longest_pattern = 1000;

/// A path is the standard library's one decoder that does not depend on the locale.
std::wstring widen(const std::string& text) {
  const std::u32string characters =
      std::filesystem::path(std::u8string(text.begin(), text.end())).u32string();
  return {characters.begin(), characters.end()};
}

}  // namespace

Result<Pattern> Pattern::compile(const std::string& source) {
  if (source.size() > longest_pattern) return failure("it is longer than 1,000 bytes");
  try {
    return Pattern{source, [regex = std::wregex(widen(source))](const std::string& text) {
                     return std::regex_match(widen(text), regex);
                   }};
  } catch (const std::regex_error& error) {
    return failure(error.what());
  }
}

}  // namespace offstage::cli::script
