#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

namespace offstage::detail::memory {

/// Whether an end of a Ring will look at it again without being woken.
enum class SleepState : std::uint8_t { awake, asleep, asleep_until_room };

/// All that one end writes. A worker maps its owner's half to read only.
struct RingHalf {
  static constexpr std::size_t capacity = (std::size_t{256} << 10U) - std::size_t{3} * 128;

  /// Positions in this half and in the other, each beside a check of itself.
  alignas(128) std::atomic<std::uint64_t> written;
  alignas(128) std::atomic<std::uint64_t> taken;
  alignas(128) std::atomic<SleepState> sleep_state;
  alignas(128) std::array<std::byte, capacity> bytes;
};

static_assert(sizeof(RingHalf) % (std::size_t{64} << 10U) == 0, "each is mapped by itself");

/// One end of a stream of bytes each way, in shared memory. It never blocks. A task may scribble
/// over that memory at any time, so each end keeps its own positions, and copies and checks all
/// that it reads. One thread may write while another reads.
class Ring {
 public:
  /// Before either end is made.
  static void prepare(RingHalf& half);

  Ring(RingHalf& ours, const RingHalf& theirs) : ours_(ours), theirs_(theirs) {}

  // For the writer.

  /// Gives the number of bytes that it took.
  std::size_t write(std::span<const std::span<const std::byte>> runs);
  bool has_room();
  std::uint64_t written() const { return written_; }
  bool has_been_read_to(std::uint64_t position) {
    return their_taken_ >= position || (update_their_taken() && their_taken_ >= position);
  }
  /// True if the other end has not read up to there, and has not been woken to read on. The caller
  /// must then wake it.
  bool must_wake_to_read(std::uint64_t position);

  // For the reader.

  /// Gives the number of bytes. What came before any damage is still read whole.
  std::size_t read(std::span<std::byte> room);
  bool is_damaged() const { return is_damaged_; }

  // For any thread.

  /// Whether there is more to read, once a read has given nothing.
  bool has_news() const { return theirs_.written.load() != ours_.taken.load(); }
  /// Look for news after this, and before sleeping.
  void set_sleep_state(SleepState sleep_state) { ours_.sleep_state.store(sleep_state); }
  SleepState their_sleep_state() const { return theirs_.sleep_state.load(); }

 private:
  /// Bytes go in records: a size and a checksum of 4 bytes each, then the bytes.
  static constexpr std::size_t head_bytes = 8;
  static constexpr std::size_t most_record_bytes = std::size_t{32} << 10U;
  /// With room for the zeros that round it up to a whole word.
  using Record = std::array<std::byte, head_bytes + most_record_bytes + sizeof(std::uint64_t)>;

  static std::uint64_t head_of(Record& record, std::size_t size, std::uint64_t position);
  std::size_t room() const { return RingHalf::capacity - (written_ - their_taken_); }
  /// False if that word is damaged.
  bool update_their_taken();
  /// False if there is none.
  bool take_record();

  RingHalf& ours_;
  const RingHalf& theirs_;

  alignas(64) std::uint64_t written_ = 0;
  std::uint64_t their_taken_ = 0;
  std::uint64_t woken_for_ = 0;
  Record outgoing_{};

  alignas(64) std::uint64_t taken_ = 0;
  std::uint64_t their_written_ = 0;
  bool is_damaged_ = false;
  std::span<const std::byte> unread_;
  Record incoming_{};
};

}  // namespace offstage::detail::memory
