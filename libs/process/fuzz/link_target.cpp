// Whatever a worker does to the memory that it shares, and whatever it says of it, its owner reads
// only what is mapped, and no two of its Buffers overlap.

#include <algorithm>
#include <cstring>
#include <set>

#include "memory/owner_link.hpp"
#include "offstage/detail/wire/attachment.hpp"
#include "target.hpp"

namespace fuzz {
namespace {

using namespace offstage;
using namespace offstage::detail;
using namespace offstage::detail::memory;

/// The input is a list of these, as the four bytes that they are.
struct Move {
  enum class Kind : std::uint8_t { lend, handover, reply, raw, scribble, file, receive, count };
  Kind kind;
  std::uint8_t a;
  std::uint8_t b;
  std::uint8_t c;
};

std::size_t size_from(std::uint8_t number) { return least_paged_bytes / 4 * (number % 8); }

class Game {
 public:
  Game() {
    Stream far_end;
    FileChannel files = FileChannel::open(far_end);
    workers_files_ = FileChannel(std::move(far_end));
    const Stream file = make_file(2 * sizeof(RingHalf));
    view_ = {file, 2 * sizeof(RingHalf), Mapping::Use::write};
    auto* const halves = reinterpret_cast<RingHalf*>(view_.bytes().data());
    for (const int index : {0, 1}) Ring::prepare(halves[index]);
    worker_ = std::make_unique<Ring>(halves[1], halves[0]);
    owner_ = std::make_unique<OwnerLink>(std::move(files),
                                         Mapping(file, 2 * sizeof(RingHalf), Mapping::Use::write));
  }

  /// False once the owner has given the worker up.
  bool play(Move move) {
    using enum Move::Kind;
    const auto kind =
        static_cast<Move::Kind>(static_cast<int>(move.kind) % static_cast<int>(count));
    if (kind == lend) owner_->add({{std::byte{0x80}}, {attachment(move)}});
    if (kind == handover) {
      const Handover said{static_cast<Handover::Kind>(move.a % 10), move.a / 64U, move.b,
                          size_from(move.c)};
      say(manifest_of({&said, 1}));
    }
    if (kind == reply) say({{std::byte{0x80}}, std::vector(move.a % 4, Attachment(Bytes(move.b)))});
    if (kind == raw) {
      const std::array runs{std::as_bytes(std::span(&move, 1)).subspan(1)};
      worker_->write(runs);
    }
    if (kind == scribble)
      view_.bytes()[sizeof(RingHalf) + (move.a % 4 * std::size_t{256}) + move.b] =
          std::byte{move.c};
    if (kind == file) workers_files_.send(make_file(size_from(move.b)), move.a);
    owner_->send(0);
    return kind != receive || take();
  }

  bool has_taken_a_segment = false;

 private:
  static Attachment attachment(Move move) {
    const std::size_t size = size_from(move.a);
    if (auto pages = move.b % 2 == 0 ? allocate_pages(size, 1) : nullptr)
      return {std::move(pages), size};
    return Attachment(Bytes(size));
  }

  void say(Message message) {
    FrameWriter writer;
    writer.add(std::move(message));
    while (!writer.empty() && worker_->has_room()) writer.consume(worker_->write(writer.pending()));
  }

  bool take() {
    const bool is_sound = owner_->receive(held_).has_value();
    std::set<const std::byte*> places;
    for (const Message& message : held_) {
      for (const Attachment& attachment : message.attachments) {
        const auto bytes = attachment.bytes();
        if (bytes.size() < least_paged_bytes) continue;
        require(bytes.front() == std::byte{} && bytes.back() == std::byte{},
                "a segment is readable");
        require(places.insert(bytes.data()).second, "no segment is held twice");
        has_taken_a_segment = true;
      }
    }
    return is_sound;
  }

  stock::Use use_;
  FileChannel workers_files_;
  Mapping view_;
  std::unique_ptr<Ring> worker_;
  std::unique_ptr<OwnerLink> owner_;
  std::vector<Message> held_;
};

Bytes bytes_of(const std::vector<Move>& moves) {
  const auto bytes = std::as_bytes(std::span(moves));
  return {bytes.begin(), bytes.end()};
}

}  // namespace

std::vector<Bytes> seeds() {
  using enum Move::Kind;
  const auto back = static_cast<std::uint8_t>(Handover::Kind::back);
  const auto made = static_cast<std::uint8_t>(Handover::Kind::made);
  return {bytes_of({{lend, 4, 0}, {handover, back, 1, 4}, {reply, 1}, {receive}}),
          bytes_of({{lend, 5, 1}, {handover, back, 1, 5}, {reply, 2, 9}, {receive}}),
          bytes_of({{file, 7, 6}, {handover, made, 7, 4}, {reply, 1}, {receive}})};
}

bool check(Input input) {
  constexpr std::size_t most_moves = 48;
  Game game;
  for (std::size_t i = 0; i < std::min(input.size() / sizeof(Move), most_moves); ++i) {
    Move move{};
    std::memcpy(&move, &input[i * sizeof(Move)], sizeof(Move));
    if (!game.play(move)) return false;
  }
  return game.has_taken_a_segment;
}

}  // namespace fuzz
