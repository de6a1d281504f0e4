#include "pages.hpp"

#include <sys/mman.h>

#include <memory>

namespace offstage::search::detail {

void prefer_large_pages(void* memory, std::size_t bytes) {
  constexpr std::size_t page = std::size_t{2} << 20;
  if (std::align(page, page, memory, bytes) != nullptr) {
    madvise(memory, bytes / page * page, MADV_HUGEPAGE);
  }
}

}  // namespace offstage::search::detail
