#pragma once

#include <cstdint>

namespace offstage {

struct Progress {
  std::uint64_t done = 0;
  std::uint64_t total = 0;

  bool operator==(const Progress&) const = default;
};

}  // namespace offstage
