#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "offstage/result.hpp"

namespace offstage::render::detail {

/// The value of a request or a coroutine that has none, but may fail.
using Done = std::monostate;

/// A failure with one of the protocol's codes, which travels as the Error's `detail`.
inline std::unexpected<Error> refuse(std::string_view code, std::string message) {
  return failure(std::move(message), std::string(code));
}

/// A user's name, for a message. A long one is cut short, between characters.
inline std::string quote(std::string_view name) {
  std::size_t length = 120;
  if (name.size() <= length) return '"' + std::string(name) + '"';
  while (length > 0 && (name[length] & 0xC0) == 0x80) --length;
  return '"' + std::string(name.substr(0, length)) + "...\"";
}

}  // namespace offstage::render::detail
