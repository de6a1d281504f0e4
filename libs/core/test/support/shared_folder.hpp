#pragma once

#include <cstdlib>
#include <filesystem>

namespace test {

/// A path in the shared folder's `data`. A test that finds nothing there is to be skipped.
inline std::filesystem::path shared_data_path(const std::filesystem::path& name) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no test changes it
  const char* shared = std::getenv("OFFSTAGE_SHARED");
  return std::filesystem::absolute(shared != nullptr ? shared : OFFSTAGE_DEFAULT_SHARED) / "data" /
         name;
}

}  // namespace test
