#include "offstage/handle.hpp"

#include <stdexcept>

namespace offstage {
namespace {

constexpr const char* cannot_cross = "this port cannot carry a Handle";

}  // namespace

std::uint32_t Wire<Handle>::to_wire(const Handle& handle) {
  if (handle) throw std::invalid_argument(cannot_cross);
  return 0;
}

Result<Handle> Wire<Handle>::from_wire(std::uint32_t number) {
  if (number != 0) return failure(cannot_cross);
  return Handle();
}

}  // namespace offstage
