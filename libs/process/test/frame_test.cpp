#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "frame_reader.hpp"
#include "frame_writer.hpp"

namespace offstage::detail {
namespace {

using testing::HasSubstr;
using Bytes = std::vector<std::byte>;
/// A message's envelope, and then its attachments.
using Parts = std::vector<Bytes>;

Bytes bytes_of(std::initializer_list<int> values) {
  Bytes bytes;
  for (const int value : values) bytes.push_back(static_cast<std::byte>(value));
  return bytes;
}

Message message_of(const Parts& parts) {
  Message message{parts[0]};
  for (const Bytes& part : std::span(parts).subspan(1)) message.attachments.emplace_back(part);
  return message;
}

Parts parts_of(const Message& message) {
  Parts parts{message.bytes};
  for (const Attachment& attachment : message.attachments) {
    parts.emplace_back(attachment.bytes().begin(), attachment.bytes().end());
  }
  return parts;
}

/// Moves up to `most` bytes to the end of `stream`.
void write_some(FrameWriter& writer, std::size_t most, Bytes& stream) {
  std::size_t left = most;
  for (const auto run : writer.pending()) {
    const auto taken = run.first(std::min(left, run.size()));
    stream.insert(stream.end(), taken.begin(), taken.end());
    left -= taken.size();
  }
  writer.consume(most - left);
}

/// Reads `stream` in pieces of up to `most` bytes, and keeps every message until the end.
Result<std::vector<Parts>> read_all(FrameReader& reader, std::span<const std::byte> stream,
                                    std::size_t most = 1U << 20U) {
  std::vector<Message> messages;
  while (!stream.empty()) {
    const auto room = reader.room();
    const std::size_t count = std::min({most, room.size(), stream.size()});
    std::ranges::copy(stream.first(count), room.begin());
    stream = stream.subspan(count);
    reader.add(count);
    auto next = reader.next();
    for (; next && *next; next = reader.next()) messages.push_back(std::move(**next));
    if (!next) return Unexpected(next.error());
  }
  std::vector<Parts> all(messages.size());
  std::ranges::transform(messages, all.begin(), parts_of);
  return all;
}

std::string refusal_of(const Bytes& stream) {
  FrameReader reader;
  const auto read = read_all(reader, stream);
  return read ? "" : read.error().message;
}

const Parts sample{bytes_of({0x80}), bytes_of({1, 2}), {}};
const Bytes sample_frame =
    bytes_of({0xc1, 'O', 'F', 'S', 1, 0, 0, 0, 2, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0x80, 1, 2});

TEST(Frames, HaveTheDocumentedBytes) {
  FrameWriter writer;
  writer.add(message_of(sample));
  Bytes stream;
  write_some(writer, 100, stream);
  EXPECT_EQ(stream, sample_frame);
}

TEST(Frames, GiveNothingUntilTheyAreWhole) {
  for (std::size_t cut = 1; cut < sample_frame.size(); ++cut) {
    FrameReader reader;
    EXPECT_EQ(read_all(reader, std::span(sample_frame).first(cut)), std::vector<Parts>{});
    EXPECT_TRUE(reader.is_inside_a_frame());
    EXPECT_EQ(read_all(reader, std::span(sample_frame).subspan(cut)), std::vector<Parts>{sample});
    EXPECT_FALSE(reader.is_inside_a_frame());
  }
}

TEST(Frames, ComeBackAsTheyWentHoweverTheStreamIsCut) {
  for (unsigned seed = 0; seed < 16; ++seed) {
    std::mt19937 random(seed);
    const auto any_size = [&] { return random() % (std::size_t{1} << (random() % 19)); };
    FrameWriter writer;
    std::vector<Parts> sent(40);
    Bytes stream;
    for (Parts& parts : sent) {
      parts.resize(1 + random() % 4);
      for (Bytes& part : parts) {
        part.resize(any_size() + (&part == parts.data() ? 1 : 0));
        for (std::size_t i = 0; i < part.size(); i += 61)
          part[i] = static_cast<std::byte>(random());
      }
      writer.add(message_of(parts));
      if (random() % 4 == 0) writer.add({});
      if (seed % 2 == 0) write_some(writer, any_size(), stream);
    }
    while (!writer.empty()) write_some(writer, any_size(), stream);
    FrameReader reader;
    EXPECT_TRUE(read_all(reader, stream, std::size_t{37} << seed) == sent) << "seed " << seed;
  }
}

TEST(Frames, AreRefusedByTheirLengthsAlone) {
  EXPECT_EQ(refusal_of(bytes_of({0xc1, 'O', 'F', 'S', 1, 0, 0, 0x40, 0, 0, 0, 0})),
            "a frame of 1073741825 bytes, past the limit of 1073741824");
  EXPECT_EQ(refusal_of(bytes_of({0xc1, 'O', 'F', 'S', 1, 0, 0, 0, 1, 0, 0x10, 0})),
            "a frame of 1048577 attachments, past the limit of 1048576");
  // In 32 bits these lengths would add up to 1.
  EXPECT_THAT(
      refusal_of(bytes_of({0xc1, 'O', 'F', 'S', 2, 0, 0, 0, 1, 0, 0, 0, 255, 255, 255, 255})),
      HasSubstr("4294967297 bytes"));
  EXPECT_EQ(refusal_of(bytes_of({'h'})), R"("h" before the first frame)");
}

TEST(Frames, GetRoomForTheBytesThatCameAndNotForThoseTheyPromise) {
  FrameReader reader;
  Bytes stream = bytes_of({0xc1, 'O', 'F', 'S', 0, 0, 0, 0x40, 0, 0, 0, 0});
  ASSERT_TRUE(read_all(reader, stream));
  EXPECT_LE(reader.room().size(), 65'536);
  stream.assign(300'000, {});
  ASSERT_TRUE(read_all(reader, stream));
  EXPECT_LE(reader.room().size(), stream.size());
}

}  // namespace
}  // namespace offstage::detail
