#include "memory/borrower.hpp"

#include <algorithm>
#include <cstring>

#include "offstage/clock.hpp"

namespace offstage::detail::memory {
namespace {

/// A service may keep every Buffer that it is sent. Past this many it keeps copies.
constexpr int most_held = 32;
/// Mapping all of an input's pages at once costs a tenth of a fault for each, but is wasted on a
/// task that only looks at a few. So it stops when this many in a row have passed straight through.
constexpr int lazy_after = 4;

}  // namespace

class Borrower::Debt final : public Loan {
 public:
  /// Make it when the file has been mapped.
  Debt(std::shared_ptr<Unreturned> debts, const Handover& handover, unsigned forks_before)
      : unreturned_(std::move(debts)),
        id_(handover.id),
        is_input_(handover.kind == Handover::Kind::lent),
        forks_before_(forks_before),
        touched_by_(steady_milliseconds() + 0.03 + static_cast<double>(handover.size) * 2.5e-9) {
    unreturned_->held += int{is_input_};
  }
  Debt(const Debt&) = delete;
  Debt& operator=(const Debt&) = delete;

  ~Debt() override {
    if (id_ == 0) return;
    const std::uint64_t id = Debt::settle();
    const std::scoped_lock lock(unreturned_->mutex);
    unreturned_->drops.push_back(
        {.kind = forks_before_ == forks() ? Handover::Kind::dropped : Handover::Kind::lost,
         .id = id});
    unreturned_->has_drops.store(true);
  }

  std::uint64_t settle() override {
    if (is_input_) {
      --unreturned_->held;
      const int streak = std::min(unreturned_->passed_through.load() + 1, lazy_after);
      unreturned_->passed_through.store(steady_milliseconds() < touched_by_ ? streak : 0);
    }
    return std::exchange(id_, 0);
  }

 private:
  const std::shared_ptr<Unreturned> unreturned_;
  std::uint64_t id_;
  const bool is_input_;
  const unsigned forks_before_;
  /// The soonest that a task could have touched every page.
  const double touched_by_;
};

void Borrower::send(Message message, FrameWriter& out) {
  send_large(message, handovers_, [this](Attachment& attachment, Handover& handover) {
    return give(attachment, handover);
  });
  send_drops(out);
  out.add(std::move(message));
}

void Borrower::send_drops(FrameWriter& out) {
  if (has_drops()) {
    const std::scoped_lock lock(unreturned_->mutex);
    handovers_.insert(handovers_.end(), unreturned_->drops.begin(), unreturned_->drops.end());
    unreturned_->drops.clear();
    unreturned_->has_drops.store(false);
  }
  if (!handovers_.empty()) out.add(manifest_of(std::exchange(handovers_, {})));
}

bool Borrower::give(Attachment& attachment, Handover& handover) {
  if (SegmentPtr* const own = own_segment(attachment)) return give(*own, handover);
  SegmentPtr copy = stock::take_for_sending(handover.size, false);
  if (!copy) return false;
  std::memcpy(copy->mapping.bytes().data(), attachment.bytes().data(), handover.size);
  return !copy->is_shared_with_a_fork() && give(copy, handover);
}

bool Borrower::give(SegmentPtr& segment, Handover& handover) {
  if (segment->loan) {
    handover.kind = segment->is_reusable ? Handover::Kind::filled : Handover::Kind::back;
    handover.id = segment->loan->settle();
  } else {
    handover.kind = Handover::Kind::made;
    handover.id = ++last_id_;
    if (!files_.send(segment->file.stream(), handover.id)) return false;
  }
  segment.reset();
  return true;
}

Result<bool> Borrower::receive(Message& message) {
  const std::vector<Handover> handovers = handovers_in(message);
  const bool is_taken = handovers.empty()
                            ? arrivals_.fill(message)
                            : std::ranges::all_of(handovers, [this](const Handover& handover) {
                                return take(handover);
                              });
  if (!is_taken) return failure("memory that it could not map");
  return handovers.empty();
}

Mapping::Use Borrower::use_of(Handover::Kind kind) const {
  if (kind == Handover::Kind::shared) return Mapping::Use::read_sealed;
  // Another job may be running while it is copied.
  if (kind == Handover::Kind::waiting) return Mapping::Use::read;
  const bool is_lazy =
      kind == Handover::Kind::lent && unreturned_->passed_through.load() == lazy_after;
  return is_lazy ? Mapping::Use::write : Mapping::Use::write_all;
}

bool Borrower::take(const Handover& handover) {
  const bool is_spare = handover.kind == Handover::Kind::spare;
  const bool is_shared = handover.kind == Handover::Kind::shared;
  const bool must_copy = handover.kind == Handover::Kind::waiting;
  // An input goes back to the owner when it is dropped, since the owner will need it for the next.
  auto segment = std::make_unique<Segment>(Segment{.is_reusable = is_spare});
  segment->mapping = {files_.receive(handover.id), handover.size, use_of(handover.kind)};
  files_.restock();
  segment->loan = std::make_unique<Debt>(unreturned_, handover, segment->forks_before);
  if (!segment->mapping) return is_spare;
  if (is_spare) {
    stock::put(std::move(segment));
  } else if (is_shared || (!must_copy && unreturned_->held.load() <= most_held)) {
    arrivals_.add(handover, to_adopt(std::move(segment), handover.size, is_shared));
  } else {
    arrivals_.add(handover, to_copy(std::move(segment), handover.size));
  }
  return true;
}

}  // namespace offstage::detail::memory
