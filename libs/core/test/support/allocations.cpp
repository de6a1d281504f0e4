#include "support/allocations.hpp"

#include <atomic>
#include <cstdlib>
#include <memory>
#include <new>

namespace {

std::atomic<std::size_t> all_calls = 0;
thread_local std::size_t own_calls = 0;
thread_local std::size_t own_bytes = 0;

void* allocate(std::size_t bytes) {
  all_calls.fetch_add(1, std::memory_order_relaxed);
  ++own_calls;
  own_bytes += bytes;
  return std::malloc(bytes + 1);
}

}  // namespace

std::size_t test::allocations_on_all_threads() { return all_calls; }
std::size_t test::allocations_on_this_thread() { return own_calls; }
std::size_t test::bytes_allocated_on_this_thread() { return own_bytes; }

void* operator new(std::size_t bytes) {
  void* const block = allocate(bytes);
  return block != nullptr ? block : throw std::bad_alloc();
}
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return allocate(bytes);
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { std::free(block); }

// Windows has no aligned_alloc, so the whole block's address is kept just before the aligned one.
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  std::size_t room = bytes + static_cast<std::size_t>(alignment);
  void* const whole = operator new(sizeof(void*) + room);
  void* block = static_cast<std::byte*>(whole) + sizeof(void*);
  std::align(static_cast<std::size_t>(alignment), bytes, block, room);
  static_cast<void**>(block)[-1] = whole;
  return block;
}
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept {
  if (block != nullptr) std::free(static_cast<void**>(block)[-1]);
}
void operator delete(void* block, std::size_t /*bytes*/, std::align_val_t alignment) noexcept {
  operator delete(block, alignment);
}
