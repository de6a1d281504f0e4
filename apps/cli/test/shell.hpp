#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "support/files.hpp"

namespace offstage::cli::testing {

using ::test::contents_of;

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

/// A path as one word of a shell command.
inline std::string word(const std::filesystem::path& path) { return "'" + path.string() + "'"; }

/// Runs a shell command in a fresh folder, with `input` on its standard input.
inline Outcome shell(const std::string& command, std::string_view input = {}) {
  const ::test::TemporaryFolder temporary;
  const std::filesystem::path& folder = temporary.path;
  std::ofstream(folder / "in", std::ios::binary) << input;
  const std::string line = "cd " + word(folder) + " && (" + command + ") <in >out 2>err";
  // NOLINTNEXTLINE(bugprone-command-processor,concurrency-mt-unsafe): as a user would call it
  const int status = std::system(line.c_str());
  return {WEXITSTATUS(status), contents_of(folder / "out"), contents_of(folder / "err")};
}

}  // namespace offstage::cli::testing
