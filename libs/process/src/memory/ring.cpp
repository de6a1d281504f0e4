#include "memory/ring.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>

namespace offstage::detail::memory {
namespace {

std::uint64_t mixed(std::uint64_t sum, std::uint64_t word) {
  return std::rotl((sum ^ word) * 0x9e3779b97f4a7c15, 31);
}

/// The low half of `number`, under 32 bits that no run of one byte is likely to match.
std::uint64_t checked(std::uint64_t number, std::uint64_t sum = 0x243f6a8885a308d3) {
  const auto low = static_cast<std::uint32_t>(number);
  return (mixed(mixed(sum, low), 0) << 32U) | low;
}

/// The position that a word stands for, if it is whole and from `least` to `most`.
std::optional<std::uint64_t> position_in(std::uint64_t word, std::uint64_t least,
                                         std::uint64_t most) {
  const std::uint64_t position = least + static_cast<std::uint32_t>(word - least);
  if (word != checked(word) || position > most) return std::nullopt;
  return position;
}

void copy_in(RingHalf& half, std::uint64_t position, std::span<const std::byte> bytes) {
  const std::size_t at = position % RingHalf::capacity;
  const std::size_t first = std::min(bytes.size(), RingHalf::capacity - at);
  std::memcpy(&half.bytes[at], bytes.data(), first);
  if (first != bytes.size()) std::memcpy(half.bytes.data(), &bytes[first], bytes.size() - first);
}

void copy_out(const RingHalf& half, std::uint64_t position, std::span<std::byte> room) {
  const std::size_t at = position % RingHalf::capacity;
  const std::size_t first = std::min(room.size(), RingHalf::capacity - at);
  std::memcpy(room.data(), &half.bytes[at], first);
  if (first != room.size()) std::memcpy(&room[first], half.bytes.data(), room.size() - first);
}

}  // namespace

void Ring::prepare(RingHalf& half) {
  half.written.store(checked(0));
  half.taken.store(checked(0));
  half.sleep_state.store(SleepState::asleep);
}

// The position is summed too, so that an old record does not pass for a new one.
std::uint64_t Ring::head_of(Record& record, std::size_t size, std::uint64_t position) {
  std::memset(&record[head_bytes + size], 0, sizeof(std::uint64_t));
  std::uint64_t sum = mixed(1, position);
  for (std::uint64_t at = 0, word = 0; at < size; at += sizeof(word)) {
    std::memcpy(&word, &record[head_bytes + at], sizeof(word));
    sum = mixed(sum, word);
  }
  return checked(size, sum);
}

bool Ring::update_their_taken() {
  const auto taken = position_in(theirs_.taken.load(), their_taken_, written_);
  if (taken) their_taken_ = *taken;
  return taken.has_value();
}

bool Ring::has_room() {
  if (room() < head_bytes + most_record_bytes) update_their_taken();
  return room() > head_bytes;
}

std::size_t Ring::write(std::span<const std::span<const std::byte>> runs) {
  if (!has_room()) return 0;
  const std::size_t most = std::min(room() - head_bytes, most_record_bytes);
  std::size_t size = 0;
  for (const std::span<const std::byte> run : runs) {
    const std::size_t count = std::min(run.size(), most - size);
    std::memcpy(&outgoing_[head_bytes + size], run.data(), count);
    size += count;
  }
  const std::uint64_t head = head_of(outgoing_, size, written_);
  std::memcpy(outgoing_.data(), &head, head_bytes);
  copy_in(ours_, written_, std::span(outgoing_).first(head_bytes + size));
  written_ += head_bytes + size;
  ours_.written.store(checked(written_));
  return size;
}

bool Ring::must_wake_to_read(std::uint64_t position) {
  if (their_taken_ >= position) return false;
  // Reading writes a damaged word anew.
  if (!update_their_taken()) return true;
  if (their_taken_ >= position || their_taken_ < woken_for_) return false;
  woken_for_ = written_;
  return true;
}

bool Ring::take_record() {
  if (is_damaged_) return false;
  if (taken_ == their_written_) {
    const auto written = position_in(theirs_.written.load(), taken_, taken_ + RingHalf::capacity);
    is_damaged_ = !written;
    their_written_ = written.value_or(taken_);
    if (taken_ == their_written_) return false;
  }
  std::uint64_t head = 0;
  copy_out(theirs_, taken_, std::as_writable_bytes(std::span(&head, 1)));
  const std::size_t size = static_cast<std::uint32_t>(head);
  is_damaged_ = size > most_record_bytes || head_bytes + size > their_written_ - taken_;
  if (is_damaged_) return false;
  const auto bytes = std::span(incoming_).subspan(head_bytes, size);
  copy_out(theirs_, taken_ + head_bytes, bytes);
  is_damaged_ = head != head_of(incoming_, size, taken_);
  if (is_damaged_) return false;
  taken_ += head_bytes + size;
  unread_ = bytes;
  return true;
}

std::size_t Ring::read(std::span<std::byte> room) {
  std::size_t size = 0;
  while (size < room.size() && (!unread_.empty() || take_record())) {
    const std::size_t count = std::min(unread_.size(), room.size() - size);
    std::memcpy(&room[size], unread_.data(), count);
    unread_ = unread_.subspan(count);
    size += count;
  }
  if (ours_.taken.load() != checked(taken_)) ours_.taken.store(checked(taken_));
  return size;
}

}  // namespace offstage::detail::memory
