#include "offstage/shared.hpp"

#include <atomic>

namespace offstage::detail {

std::uint64_t next_shared_id() {
  static std::atomic<std::uint64_t> last{0};
  return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

}  // namespace offstage::detail
