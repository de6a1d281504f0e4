#include "job/block_pool.hpp"

namespace offstage::detail {

BlockPool::~BlockPool() {
  for (std::byte* slab : slabs_) ::operator delete(slab, alignment);
}

void* BlockPool::carve(std::size_t bytes) {
  if (slab_used_ + bytes > slab_bytes) {
    slabs_.push_back(static_cast<std::byte*>(::operator new(slab_bytes, alignment)));
    slab_used_ = 0;
  }
  return slabs_.back() + std::exchange(slab_used_, slab_used_ + bytes);
}

}  // namespace offstage::detail
