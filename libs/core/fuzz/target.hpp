#pragma once

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <string_view>
#include <vector>

namespace fuzz {

using Bytes = std::vector<std::byte>;
using Input = std::span<const std::byte>;

// Each target defines these two.

/// Inputs that the code under test accepts.
std::vector<Bytes> seeds();
/// Aborts if a property does not hold. True if the input was accepted.
bool check(Input input);

inline Bytes bytes_of(std::string_view text) {
  const Input bytes = std::as_bytes(std::span(text));
  return {bytes.begin(), bytes.end()};
}

inline std::string_view text_of(Input input) {
  return {reinterpret_cast<const char*>(input.data()), input.size()};
}

inline void require(bool holds, const char* property) {
  if (holds) return;
  std::fprintf(stderr, "this does not hold: %s\n", property);
  std::abort();
}

}  // namespace fuzz
