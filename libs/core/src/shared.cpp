#include "offstage/shared.hpp"

#include <atomic>
#include <bit>

#include "offstage/clock.hpp"

namespace offstage::detail {
namespace {

/// The finaliser of SplitMix64.
std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31U);
}

/// Each shared library may have its own copy of the core, and the copies cannot find each other. So
/// each counts from its own scattered place: its address sets it apart from those that are loaded,
/// and the time from those that were. It has 52 bits, so that a JavaScript number holds an id.
std::uint64_t first_id(const void* counter) {
  const std::uint64_t place = scrambled(reinterpret_cast<std::uintptr_t>(counter));
  return scrambled(place ^ std::bit_cast<std::uint64_t>(steady_milliseconds())) >> 12U;
}

}  // namespace

std::uint64_t next_shared_id() {
  static std::atomic<std::uint64_t> last{first_id(&last)};
  return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

}  // namespace offstage::detail
