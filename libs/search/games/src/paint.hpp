#pragma once

#include <string>
#include <string_view>

namespace offstage::games {

/// `style` is the parameters of an ANSI colour code, such as "1;31".
inline std::string paint(std::string_view style, std::string_view text) {
  return std::string("\x1b[").append(style).append("m").append(text).append("\x1b[0m");
}

}  // namespace offstage::games
