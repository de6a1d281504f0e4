// The functions that libFuzzer calls.

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>

#include "target.hpp"

/// Adds the seeds to the corpus, if the first argument is its folder.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  if (*count < 2 || !std::filesystem::is_directory((*arguments)[1])) return 0;
  const std::filesystem::path corpus = (*arguments)[1];
  int number = 0;
  for (const fuzz::Bytes& seed : fuzz::seeds()) {
    std::ofstream(corpus / ("seed-" + std::to_string(++number)), std::ios::binary)
        .write(reinterpret_cast<const char*>(seed.data()), std::ssize(seed));
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  fuzz::check(std::as_bytes(std::span(data, size)));
  return 0;
}

/// The software driver's compiler never frees some of what it starts with.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char* __lsan_default_suppressions() { return "leak:libLLVM"; }
