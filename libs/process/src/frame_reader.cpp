#include "frame_reader.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>
#include <string>
#include <utility>

#include "frame.hpp"
#include "offstage/detail/text.hpp"
#include "offstage/detail/wire/limits.hpp"

namespace offstage::detail {
namespace {

constexpr std::size_t first_block_bytes = std::size_t{64} << 10U;
/// A block that has grown past this is freed after its frame.
constexpr std::size_t kept_block_bytes = std::size_t{16} << 20U;

/// Number 0 is the envelope's length, 1 the count of attachments, and the rest are their lengths.
std::size_t number_in(std::span<const std::byte> whole, std::size_t index) {
  const auto bytes = whole.subspan(frame::marker.size() + index * frame::number_bytes);
  std::size_t number = 0;
  for (std::size_t i = 0; i < frame::number_bytes; ++i) {
    number |= std::to_integer<std::size_t>(bytes[i]) << (8 * i);
  }
  return number;
}

/// The first line that is not blank, quoted, with `?` for what is not printable ASCII.
std::string excerpt(std::span<const std::byte> bytes) {
  std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  if (const auto first = text.find_first_not_of("\r\n"); first != std::string_view::npos) {
    text = text.substr(first, text.find_first_of("\r\n", first) - first);
  }
  std::string line(text);
  std::ranges::replace_if(line, [](unsigned char letter) { return letter > '~'; }, '?');
  return quoted(line);
}

}  // namespace

/// Unlike a vector, it grows without clearing or, once large, copying.
class FrameReader::Block {
 public:
  explicit Block(std::size_t size) { resize(size); }
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block() { std::free(bytes.data()); }

  void resize(std::size_t size) {
    void* const moved = std::realloc(bytes.data(), size);
    if (moved == nullptr) throw std::bad_alloc();
    bytes = {static_cast<std::byte*>(moved), size};
  }

  std::span<std::byte> bytes;
};

FrameReader::FrameReader() : block_(std::make_shared<Block>(first_block_bytes)) {}

std::span<const std::byte> FrameReader::unread() const {
  return block_->bytes.subspan(begin_, end_ - begin_);
}

std::span<std::byte> FrameReader::room() {
  if (begin_ != 0) {
    const auto rest = unread();
    auto next = block_.use_count() > 1 || block_->bytes.size() > kept_block_bytes
                    ? std::make_shared<Block>(rest.size() + first_block_bytes)
                    : block_;
    // use_count orders nothing. Dropping a copy does, after other threads dropped theirs.
    std::shared_ptr(block_).reset();
    std::memmove(next->bytes.data(), rest.data(), rest.size());
    block_ = std::move(next);
    begin_ = 0;
    end_ = rest.size();
  }
  if (end_ == block_->bytes.size()) {
    block_->resize(frame_size_ == 0 ? 2 * end_ : std::min(2 * end_, frame_size_));
  }
  // Reading far past a large frame would leave much of the next one to move.
  const std::size_t stop = frame_size_ > first_block_bytes ? frame_size_ : end_ + first_block_bytes;
  return block_->bytes.subspan(end_, std::min(stop, block_->bytes.size()) - end_);
}

Result<std::size_t> FrameReader::measure() const {
  const auto bytes = unread();
  const auto [found, wanted] = std::ranges::mismatch(bytes, frame::marker);
  if (found != bytes.end() && wanted != frame::marker.end()) {
    return failure(excerpt(bytes) +
                   (has_seen_a_frame_ ? " where a frame should begin" : " before the first frame"));
  }
  if (bytes.size() < frame::header_bytes) return 0;

  const std::size_t count = number_in(bytes, 1);
  if (count > max_attachments) {
    return failure("a frame of " + std::to_string(count) + " attachments, past the limit of " +
                   std::to_string(max_attachments));
  }
  const std::size_t lengths_end = frame::header_bytes + count * frame::number_bytes;
  const bool has_lengths = bytes.size() >= lengths_end;
  std::uint64_t size = number_in(bytes, 0);
  for (std::size_t i = 0; has_lengths && i < count; ++i) size += number_in(bytes, 2 + i);
  if (size > max_message_bytes) {
    return failure("a frame of " + std::to_string(size) + " bytes, past the limit of " +
                   std::to_string(max_message_bytes));
  }
  return has_lengths ? lengths_end + static_cast<std::size_t>(size) : 0;
}

Message FrameReader::unpack(std::span<const std::byte> whole) const {
  const std::size_t count = number_in(whole, 1);
  auto rest = whole.subspan(frame::header_bytes + count * frame::number_bytes);
  const auto take = [&rest](std::size_t size) {
    return std::exchange(rest, rest.subspan(size)).first(size);
  };
  const auto envelope = take(number_in(whole, 0));
  Message message{{envelope.begin(), envelope.end()}};
  if (count == 0) return message;

  // A cache may keep attachments, and must not pin much more memory than it has counted.
  std::shared_ptr<Block> owner = block_;
  if (rest.size() < block_->bytes.size() / 2) {
    owner = std::make_shared<Block>(rest.size() + 1);
    std::memcpy(owner->bytes.data(), rest.data(), rest.size());
    rest = owner->bytes;
  }
  message.attachments.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    message.attachments.emplace_back(owner, take(number_in(whole, 2 + i)));
  }
  return message;
}

Result<std::optional<Message>> FrameReader::next() {
  while (true) {
    if (frame_size_ == 0) {
      const Result<std::size_t> size = measure();
      if (!size) return Unexpected(size.error());
      frame_size_ = *size;
    }
    if (frame_size_ == 0 || unread().size() < frame_size_) return std::nullopt;
    const auto whole = unread().first(std::exchange(frame_size_, 0));
    begin_ += whole.size();
    has_seen_a_frame_ = true;
    const bool is_pulse = whole.size() == frame::header_bytes;
    if (!is_pulse) return unpack(whole);
  }
}

}  // namespace offstage::detail
