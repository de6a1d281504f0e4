#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>

namespace test {

inline std::string contents_of(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

/// An empty folder that lasts as long as this. A number is added to its name.
struct TemporaryFolder {
  explicit TemporaryFolder(const std::string& name = "offstage-")
      : path(std::filesystem::temp_directory_path() /
             (name + std::to_string(std::random_device()()))) {
    create_directory(path);
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() { remove_all(path); }

  const std::filesystem::path path;
};

}  // namespace test
