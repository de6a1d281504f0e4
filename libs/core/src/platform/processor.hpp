#pragma once

// Hints to the processor. They change no result, and are inline, so CMake cannot choose them.

#ifdef _MSC_VER
#include <intrin.h>
#endif

namespace offstage::detail {

/// This is a spin loop.
inline void relax() {
#if defined(__GNUC__) && defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__GNUC__) && defined(__aarch64__)
  asm volatile("yield");
#elif defined(_MSC_VER) && defined(_M_X64)
  _mm_pause();
#elif defined(_MSC_VER) && defined(_M_ARM64)
  __yield();
#endif
}

/// This thread is about to write the cache line, which another core may hold.
inline void prefetch_to_write([[maybe_unused]] const void* line) {
#if defined(__GNUC__) && defined(__x86_64__)
  // Compilers fetch only for reading, unless told of a processor newer than 2014.
  asm volatile("prefetchw (%0)" : : "r"(line));
#elif defined(__GNUC__)
  __builtin_prefetch(line, 1);
#endif
}

}  // namespace offstage::detail
