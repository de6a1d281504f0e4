#include "pages.hpp"

namespace offstage::search::detail {

/// The browser decides.
void prefer_large_pages(void* /*memory*/, std::size_t /*bytes*/) {}

}  // namespace offstage::search::detail
