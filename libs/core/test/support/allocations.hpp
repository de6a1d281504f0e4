#pragma once

// A program that links `counted_allocations` has its `new` replaced. C code's `malloc` is not seen.

#include <cstddef>

namespace test {

/// Calls of `new` so far.
std::size_t allocations_on_all_threads();
std::size_t allocations_on_this_thread();
std::size_t bytes_allocated_on_this_thread();

}  // namespace test
