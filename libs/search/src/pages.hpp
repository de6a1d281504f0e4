#pragma once

#include <cstddef>

namespace offstage::search::detail {

/// A hint that this memory will be read all over, so that large pages would serve it better.
void prefer_large_pages(void* memory, std::size_t bytes);

}  // namespace offstage::search::detail
