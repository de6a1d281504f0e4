#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "offstage/detail/text.hpp"
#include "offstage/result.hpp"

namespace offstage::render::detail {

/// A failure with one of the protocol's codes, which travels as the Error's `detail`.
inline std::unexpected<Error> refuse(std::string_view code, std::string message) {
  return failure(std::move(message), std::string(code));
}

/// A user's name, for a message. A long one is cut short, between characters.
inline std::string quote(std::string_view name) {
  return '"' + offstage::detail::shortened(name, 120) + '"';
}

}  // namespace offstage::render::detail
