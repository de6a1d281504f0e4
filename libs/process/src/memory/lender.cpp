#include "memory/lender.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>

#include "offstage/detail/wire/attachment.hpp"
#include "offstage/detail/wire/limits.hpp"

namespace offstage::detail::memory {
namespace {

constexpr double vector_kept_ms = 1000;

/// The one copy of a Shared value's Buffer, which lasts while any worker maps it. Null if none can
/// be made. Any thread may call it, and waits while another makes a copy.
std::shared_ptr<const CountedFile> shared_copy(const Attachment& attachment) {
  struct Copies {
    std::mutex mutex;
    std::map<std::pair<std::uint64_t, const void*>, std::weak_ptr<const CountedFile>> files;
  };
  // It is never destroyed, since a static Pool may outlive it.
  static auto* const copies = new Copies;
  const std::scoped_lock lock(copies->mutex);
  std::erase_if(copies->files, [](const auto& entry) { return entry.second.expired(); });
  auto& known = copies->files[{AttachmentAccess::shared_id(attachment), attachment.bytes().data()}];
  auto copy = known.lock();
  if (copy || !CountedFile::may_keep_more()) return copy;
  copy = std::make_shared<const CountedFile>(make_read_only_file(attachment.bytes()));
  if (!copy->stream()) return nullptr;
  known = copy;
  return copy;
}

}  // namespace

void Lender::send(Message message, FrameWriter& out) {
  send_large(message, handovers_, [this](Attachment& attachment, Handover& handover) {
    return share(attachment, handover) || lend(attachment, handover);
  });
  flush(out);
  out.add(std::move(message));
}

void Lender::flush(FrameWriter& out) {
  if (!handovers_.empty()) out.add(manifest_of(std::exchange(handovers_, {})));
}

bool Lender::hand_over(const Stream& file, Handover& handover) {
  handover.id = ++last_id_;
  return files_.send(file, handover.id);
}

bool Lender::share(const Attachment& attachment, Handover& handover) {
  if (AttachmentAccess::shared_id(attachment) == 0) return false;
  auto copy = shared_copy(attachment);
  if (!copy || !hand_over(copy->stream(), handover)) return false;
  handover.kind = Handover::Kind::shared;
  lent_[handover.id].shared = std::move(copy);
  return true;
}

bool Lender::lend(Attachment& attachment, Handover& handover) {
  handover.kind =
      AttachmentAccess::is_waiting(attachment) ? Handover::Kind::waiting : Handover::Kind::lent;
  if (SegmentPtr* const own = own_segment(attachment); own != nullptr && (*own)->file.stream()) {
    if (!hand_over((*own)->file.stream(), handover)) return false;
    lent_[handover.id].segment = std::move(*own);
    return true;
  }
  SegmentPtr segment = stock::take_for_sending(handover.size, true);
  if (!segment) return false;
  if (!hand_over(segment->file.stream(), handover)) return stock::put(std::move(segment)), false;
  std::memcpy(segment->mapping.bytes().data(), attachment.bytes().data(), handover.size);
  Lent& lent =
      lent_[handover.id] = {.segment = std::move(segment),
                            .was_a_vector = AttachmentAccess::pages(attachment) == nullptr};
  if (handover.kind == Handover::Kind::lent && AttachmentAccess::is_own_vector(attachment)) {
    lent.vector = std::move(attachment);
    lent.lent_at = steady_milliseconds();
    free_vectors_at_ = std::min(free_vectors_at_, lent.lent_at + vector_kept_ms);
  }
  return true;
}

double Lender::free_old_vectors(double now) {
  if (now < free_vectors_at_) return free_vectors_at_;
  free_vectors_at_ = forever.count();
  for (auto& [id, lent] : lent_) {
    if (now >= lent.lent_at + vector_kept_ms) lent.vector.reset();
    if (lent.vector) free_vectors_at_ = std::min(free_vectors_at_, lent.lent_at + vector_kept_ms);
  }
  return free_vectors_at_;
}

Result<bool> Lender::receive(Message& message, FrameWriter& out) {
  const std::vector<Handover> handovers = handovers_in(message);
  const bool is_true = handovers.empty()
                           ? arrivals_.fill(message)
                           : std::ranges::all_of(handovers, [this](const Handover& handover) {
                               return take(handover);
                             });
  if (!is_true) return failure("it handed over memory that could not be taken");
  flush(out);
  return handovers.empty();
}

bool Lender::take(const Handover& handover) {
  using enum Handover::Kind;
  if (handover.kind == made) return take_new(handover);
  auto found = lent_.extract(handover.id);
  if (!found) return false;
  Lent& loan = found.mapped();
  if (handover.kind == dropped) stock::put(std::move(loan.segment));
  if (handover.kind == dropped || handover.kind == lost) return true;
  if (handover.kind != back && handover.kind != filled) return false;
  if (!loan.segment || handover.size > loan.segment->mapping.bytes().size()) return false;
  arrive(handover, std::move(loan));
  return true;
}

bool Lender::take_new(const Handover& handover) {
  Stream file = files_.receive(handover.id);
  const std::size_t size = size_of(file);
  if (handover.size > size || size < least_paged_bytes || size > max_message_bytes) return false;
  const unsigned forks_before = forks();
  Mapping mapping(file, size, Mapping::Use::write_all);
  if (!mapping) return false;
  const bool may_keep_file = CountedFile::may_open_more() && files_.restock();
  if (!may_keep_file) file = {};
  files_.restock();
  arrive(handover, {std::make_unique<Segment>(Segment{.file = CountedFile(std::move(file)),
                                                      .mapping = std::move(mapping),
                                                      .is_reusable = may_keep_file,
                                                      .forks_before = forks_before})});
  return true;
}

void Lender::arrive(const Handover& handover, Lent lent) {
  if (lent.vector && lent.vector->bytes().size() == handover.size) {
    std::memcpy(const_cast<std::byte*>(lent.vector->bytes().data()),
                lent.segment->mapping.bytes().data(), handover.size);
    arrivals_.add(handover, std::move(*lent.vector));
    stock::put(std::move(lent.segment));
  } else if (!lent.was_a_vector && lent.segment->file.stream() && CountedFile::may_keep_more()) {
    arrivals_.add(handover, to_adopt(std::move(lent.segment), handover.size));
  } else {
    arrivals_.add(handover, to_copy(std::move(lent.segment), handover.size));
  }
  // A worker that made a Buffer of this size will probably make another.
  if (handover.kind != Handover::Kind::back) offer_spare(handover.size);
}

void Lender::offer_spare(std::size_t bytes) {
  // Spares that wait with idle workers must not use up the files that other Buffers need.
  SegmentPtr spare = CountedFile::may_keep_more() ? stock::take_spare(bytes, true) : nullptr;
  if (!spare) return;
  Handover handover{.kind = Handover::Kind::spare, .size = spare->mapping.bytes().size()};
  if (!hand_over(spare->file.stream(), handover)) return;
  lent_[handover.id].segment = std::move(spare);
  handovers_.push_back(handover);
}

}  // namespace offstage::detail::memory
