#include "offstage/log.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "offstage/job.hpp"

namespace offstage {

void log_warnings(LogLevel level, std::string_view line) {
  if (level != LogLevel::warning) return;
  // A task's message is user text: keep it to one line, and out of the terminal's controls.
  std::string text = "offstage: " + std::string(line);
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  std::fputs((text + '\n').c_str(), stderr);
}

void detail::misuse(const char* what) {
  log_warnings(LogLevel::warning, what);
  std::abort();
}

}  // namespace offstage
