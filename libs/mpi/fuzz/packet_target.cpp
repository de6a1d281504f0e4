// A packet's head is refused, or gives a packet that is packed into the same head.

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "offstage/detail/wire/limits.hpp"
#include "packet.hpp"
#include "target.hpp"

namespace fuzz {
namespace {

using namespace offstage;
using namespace offstage::mpi;

/// Whether the head states a size that is allowed, but too slow to allocate for every input.
bool is_huge(Input head) {
  std::uint64_t total = 0;
  for (std::size_t at = 1; at + sizeof(std::uint32_t) <= head.size();) {
    std::uint32_t size = 0;
    std::memcpy(&size, &head[at], sizeof(size));
    at += sizeof(size) + (size <= 1024 ? size : 0);
    total += size;
  }
  return total > (1U << 20U) && total <= detail::max_message_bytes;
}

}  // namespace

std::vector<Bytes> seeds() {
  const Message message{Bytes(3), {Attachment(Bytes(5000)), Attachment(Bytes(9))}};
  return {pack({.message = message}).head, pack({.kind = Kind::gone}).head};
}

bool check(Input input) try {
  if (is_huge(input)) return false;
  Unpacker unpacker(input);
  const std::size_t large_parts = unpacker.large_parts().size();
  const Packet packet = std::move(unpacker).finish(1);
  require(packet.kind <= Kind::gone, "the kind is one of ours");
  const Packed again = pack(packet);
  require(std::ranges::equal(again.head, input), "the head is packed as it came");
  require(again.large_parts.size() == large_parts, "each large part has its place");
  return true;
} catch (const std::runtime_error&) {
  return false;
}

}  // namespace fuzz
