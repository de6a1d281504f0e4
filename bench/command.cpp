#include "command.hpp"

#include <cstdio>
#include <stdexcept>

namespace bench {

std::string output_of(const std::string& command) {
  // NOLINTNEXTLINE(bugprone-command-processor): every word of it is the benchmark's own
  std::FILE* const pipe = popen(command.c_str(), "r");
  if (pipe == nullptr) throw std::runtime_error(command + " did not start");
  std::string output;
  for (int next = 0; (next = std::fgetc(pipe)) != EOF;) output += static_cast<char>(next);
  if (pclose(pipe) != 0) throw std::runtime_error(command + " failed");
  return output;
}

}  // namespace bench
