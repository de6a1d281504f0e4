#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace offstage::render::detail {

/// A triple buffer of changes to rows, between one client and the worker. Each end holds one slot
/// and swaps it for the third, so neither waits. docs/render-protocol.md has the layout.
class Mailbox {
 public:
  /// Precedes the bytes of a change. A key of 0 ends the slot.
  struct Header {
    std::uint32_t key = 0;
    /// Within the array.
    std::uint32_t offset = 0;
    std::uint32_t bytes = 0;
  };

  static constexpr std::uint32_t control_bytes = 64;

  /// With this much, a slot holds any set of whole rows of the arena.
  static std::uint64_t bytes_for(std::uint32_t arena_bytes) {
    return control_bytes + 3 * ((std::uint64_t{arena_bytes} * 5 / 4 + 128) / 64 * 64);
  }
  static void prepare(std::span<std::byte> memory) { Mailbox(memory, 0).exchange_control(1); }

  static Mailbox client_end(std::span<std::byte> memory) { return {memory, 0}; }
  static Mailbox worker_end(std::span<std::byte> memory) { return {memory, 2}; }

  std::size_t slot_bytes() const { return (memory_.size() - control_bytes) / 3; }
  std::span<std::byte> slot() const {
    return memory_.subspan(control_bytes + held_ * slot_bytes(), slot_bytes());
  }

  /// Whether the slot that was last posted has yet to be taken.
  bool is_fresh() const { return !memory_.empty() && (load_control() & fresh) != 0; }
  /// Posts only if that is still so.
  bool replace_fresh() {
    const std::uint32_t control = load_control();
    if ((control & fresh) == 0 || !exchange_control_if(control, held_ | fresh)) return false;
    held_ = control & slot_bits;
    return true;
  }
  void post() { held_ = exchange_control(held_ | fresh) & slot_bits; }

  /// Calls `apply(header, bytes)` for each change in the newest slot. False if there was none.
  bool take(auto&& apply) {
    if (!is_fresh()) return false;
    // JavaScript can write anything here, and must not lead the worker outside the mailbox.
    held_ = (exchange_control(held_) & slot_bits) % 3;
    Header header;
    for (std::span<const std::byte> rest = slot(); rest.size() >= sizeof header;) {
      std::memcpy(&header, rest.data(), sizeof header);
      rest = rest.subspan(sizeof header);
      if (header.key == 0 || header.bytes > rest.size()) break;
      apply(header, rest.first(header.bytes));
      rest = rest.subspan(header.bytes);
    }
    return true;
  }

 private:
  static constexpr std::uint32_t slot_bits = 3;
  static constexpr std::uint32_t fresh = 4;

  Mailbox(std::span<std::byte> memory, std::uint32_t held) : memory_(memory), held_(held) {}
  std::uint32_t load_control() const;
  std::uint32_t exchange_control(std::uint32_t value);
  bool exchange_control_if(std::uint32_t expected, std::uint32_t value);

  std::span<std::byte> memory_;
  std::uint32_t held_;
};

}  // namespace offstage::render::detail
