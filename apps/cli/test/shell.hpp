#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <string_view>

namespace offstage::cli::testing {

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

/// A path as one word of a shell command.
inline std::string word(const std::filesystem::path& path) { return "'" + path.string() + "'"; }

inline std::string contents_of(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

/// Runs a shell command in a fresh folder, with `input` on its standard input.
inline Outcome shell(const std::string& command, std::string_view input = {}) {
  const auto folder =
      std::filesystem::temp_directory_path() / ("offstage-cli-" + std::to_string(getpid()));
  std::filesystem::create_directory(folder);
  std::ofstream(folder / "in", std::ios::binary) << input;
  const std::string line = "cd " + word(folder) + " && (" + command + ") <in >out 2>err";
  // NOLINTNEXTLINE(bugprone-command-processor,concurrency-mt-unsafe): as a user would call it
  const int status = std::system(line.c_str());
  Outcome outcome{WEXITSTATUS(status), contents_of(folder / "out"), contents_of(folder / "err")};
  std::filesystem::remove_all(folder);
  return outcome;
}

}  // namespace offstage::cli::testing
