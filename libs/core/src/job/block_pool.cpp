#include "job/block_pool.hpp"

#include <iterator>

namespace offstage::detail {

BlockPool::~BlockPool() {
  for (const auto& [start, bytes] : spans_) ::operator delete(start, alignment);
}

std::byte* BlockPool::add_span(std::size_t bytes) {
  return spans_.emplace(static_cast<std::byte*>(::operator new(bytes, alignment)), bytes)
      .first->first;
}

void BlockPool::remove_span(void* start) noexcept {
  spans_.erase(static_cast<std::byte*>(start));
  ::operator delete(start, alignment);
}

void* BlockPool::carve(std::size_t bytes) {
  if (slab_used_ + bytes > slab_bytes) {
    slab_ = add_span(slab_bytes);
    slab_used_ = 0;
  }
  return slab_ + std::exchange(slab_used_, slab_used_ + bytes);
}

bool BlockPool::holds(const void* address) const {
  const auto next = spans_.upper_bound(address);
  if (next == spans_.begin()) return false;
  const auto [start, bytes] = *std::prev(next);
  return std::less<>()(address, start + bytes);
}

}  // namespace offstage::detail
