#pragma once

#include <cstddef>

namespace test {

/// Calls of `new` so far, on all threads. wgpu and the driver's C code use `malloc`.
std::size_t allocations();

}  // namespace test
