#include "allocations.hpp"

#include <atomic>
#include <cstdlib>

namespace {

std::atomic<std::size_t> count = 0;

}  // namespace

std::size_t test::allocations() { return count; }

void* operator new(std::size_t bytes) {
  ++count;
  return std::malloc(bytes + 1);
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { std::free(block); }
