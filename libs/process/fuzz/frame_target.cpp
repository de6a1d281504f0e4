// A stream gives the same messages however it is cut, and they are written back as the same bytes.

#include <algorithm>

#include "frame_reader.hpp"
#include "frame_writer.hpp"
#include "target.hpp"

namespace fuzz {
namespace {

using namespace offstage;
using namespace offstage::detail;

Bytes written(const std::vector<Message>& messages) {
  FrameWriter writer;
  for (const Message& message : messages) writer.add(message);
  Bytes stream;
  while (!writer.empty()) {
    const Input run = writer.pending().front();
    stream.insert(stream.end(), run.begin(), run.end());
    writer.consume(run.size());
  }
  return stream;
}

/// Adds the messages that come before any fault. True if the stream holds only whole frames.
bool read(Input stream, std::size_t piece, std::vector<Message>& messages) {
  FrameReader reader;
  while (!stream.empty()) {
    const std::span<std::byte> room = reader.room();
    const std::size_t count = std::min({piece, room.size(), stream.size()});
    require(count != 0, "there is room for more");
    std::ranges::copy(stream.first(count), room.begin());
    stream = stream.subspan(count);
    reader.add(count);
    auto next = reader.next();
    for (; next && *next; next = reader.next()) messages.push_back(std::move(**next));
    if (!next) return false;
  }
  return !reader.is_inside_a_frame();
}

}  // namespace

std::vector<Bytes> seeds() {
  const Message small{Bytes(3, std::byte{1})};
  return {written({small, {small.bytes, {Attachment(Bytes(9)), Attachment(Bytes())}}, small}),
          written({{}, small})};
}

bool check(Input input) {
  // A last byte of 0xff stands for many, so that a frame can outgrow the first block.
  Bytes stream(input.begin(), input.end());
  if (!input.empty() && input.back() == std::byte{0xff}) stream.resize(150'000, std::byte{0xff});
  std::vector<Message> at_once, in_pieces;
  const bool is_whole = read(stream, stream.size(), at_once);
  require(read(stream, 1 + stream.size() / 50, in_pieces) == is_whole, "cuts change no verdict");
  const Bytes again = written(at_once);
  require(written(in_pieces) == again, "cuts change no message");
  const bool has_pulse = !std::ranges::search(input, written({{}})).empty();
  require(has_pulse || std::ranges::mismatch(again, stream).in1 == again.end(),
          "the messages are written as the bytes that they came from");
  require(has_pulse || is_whole == (again == stream), "only whole frames are accepted");
  return is_whole;
}

}  // namespace fuzz
