#include <unistd.h>

#include <cstdlib>
#include <string_view>

#include "bake/terminal.hpp"

namespace offstage::cli::bake {

bool can_redraw_standard_error() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing in the program changes its environment
  const char* kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

}  // namespace offstage::cli::bake
