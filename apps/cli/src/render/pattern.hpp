#pragma once

#include <functional>
#include <string>

#include "offstage/result.hpp"

namespace offstage::cli::script {

/// A regular expression in ECMAScript's syntax. All text is UTF-8, and `.` is one character.
struct Pattern {
  static Result<Pattern> compile(const std::string& source);

  std::string source;
  /// Whether it matches the whole text.
  std::function<bool(const std::string& text)> matches;
};

}  // namespace offstage::cli::script
