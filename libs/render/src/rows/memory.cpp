#include "rows/memory.hpp"

#include <algorithm>
#include <limits>

#include "refusal.hpp"
#include "rows/arena.hpp"
#include "rows/mailbox.hpp"

namespace offstage::render::detail {

Result<std::shared_ptr<Memory>> Memory::make(std::uint32_t arena_bytes, bool with_mailbox) {
  constexpr std::uint32_t unit = Arena::alignment;
  if (arena_bytes < unit || arena_bytes > 0U - unit) {
    return refuse("INIT", "an arena has from 64 to 2^32 - 64 bytes");
  }
  const std::uint64_t mailbox_at = (std::uint64_t{arena_bytes} + unit - 1) / unit * unit;
  const std::uint64_t total = mailbox_at + (with_mailbox ? Mailbox::bytes_for(arena_bytes) : 0);

  auto memory = std::make_shared<Memory>();
  if (total <= std::numeric_limits<std::ptrdiff_t>::max()) {
    memory->block_.reset(static_cast<std::byte*>(std::aligned_alloc(unit, total)));
  }
  if (!memory->block_) {
    return refuse("INIT", "there is no room for " + std::to_string(total) + " bytes of memory");
  }
  memory->arena_bytes_ = arena_bytes;
  memory->mailbox_ = std::span(memory->block_.get(), total).subspan(mailbox_at);
  std::ranges::fill(memory->arena().first(signals_bytes), std::byte{0});
  if (with_mailbox) Mailbox::prepare(memory->mailbox_);
  return memory;
}

}  // namespace offstage::render::detail
