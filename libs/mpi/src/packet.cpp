#include "packet.hpp"

#include <cstring>
#include <ranges>
#include <stdexcept>
#include <utility>

#include "offstage/detail/wire/limits.hpp"

namespace offstage::mpi {
namespace {

/// Copying so few bytes costs less than sending them apart.
constexpr std::size_t most_bytes_in_head = 1024;

using PartSize = std::uint32_t;

void require(bool is_well_formed) {
  if (!is_well_formed) throw std::runtime_error("an MPI rank sent a malformed packet");
}

std::span<const std::byte> take(std::span<const std::byte>& from, std::size_t count) {
  require(count <= from.size());
  return std::exchange(from, from.subspan(count)).first(count);
}

}  // namespace

Packed pack(const Packet& packet) {
  Packed packed{.head = {static_cast<std::byte>(packet.kind)}, .large_parts = {}};
  const auto append = [&](std::span<const std::byte> bytes) {
    packed.head.insert(packed.head.end(), bytes.begin(), bytes.end());
  };
  const auto add = [&](std::span<const std::byte> part) {
    const auto size = static_cast<PartSize>(part.size());
    append(std::as_bytes(std::span(&size, 1)));
    size <= most_bytes_in_head ? append(part) : packed.large_parts.push_back(part);
  };
  add(packet.message.bytes);
  for (const Attachment& attachment : packet.message.attachments) add(attachment.bytes());
  return packed;
}

Unpacker::Unpacker(std::span<const std::byte> head) : kind_(static_cast<Kind>(take(head, 1)[0])) {
  require(kind_ <= Kind::gone);
  std::vector<PartSize> sizes;
  std::uint64_t total = 0;
  do {
    PartSize& size = sizes.emplace_back();
    std::memcpy(&size, take(head, sizeof(size)).data(), sizeof(size));
    total += size;
    const auto part = take(head, size <= most_bytes_in_head ? size : 0);
    parts_.emplace_back(part.begin(), part.end());
  } while (!head.empty());
  require(total <= detail::max_message_bytes);
  for (const auto [part, size] : std::views::zip(parts_, sizes)) part.resize(size);
}

std::vector<std::span<std::byte>> Unpacker::large_parts() {
  std::vector<std::span<std::byte>> large;
  for (std::vector<std::byte>& part : parts_) {
    if (part.size() > most_bytes_in_head) large.emplace_back(part);
  }
  return large;
}

Packet Unpacker::finish(int rank) && {
  Packet packet{rank, kind_, {std::move(parts_[0])}};
  for (std::vector<std::byte>& part : parts_ | std::views::drop(1)) {
    packet.message.attachments.emplace_back(std::move(part));
  }
  return packet;
}

}  // namespace offstage::mpi
