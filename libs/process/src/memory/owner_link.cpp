#include "memory/owner_link.hpp"

namespace offstage::detail::memory {
namespace {

/// A worker looks at the ring between jobs. If it has not for this long, its reader is woken.
constexpr double patience_ms = 0.25;
constexpr double stall_ms = 100;
/// That time counts from when the owner first waits after a write.
constexpr double unset = -1;

/// The owner's is first.
RingHalf& half_in(const Mapping& halves, int index) {
  return reinterpret_cast<RingHalf*>(halves.bytes().data())[index];
}

}  // namespace

std::unique_ptr<OwnerLink> OwnerLink::offer(FileChannel files, const Stream& input,
                                            const Stream& output) {
  if (!files) return nullptr;
  const Stream file = make_file(2 * sizeof(RingHalf));
  Mapping halves(file, 2 * sizeof(RingHalf), Mapping::Use::write);
  if (!halves) return nullptr;
  for (const int index : {0, 1}) Ring::prepare(half_in(halves, index));
  if (!files.offer(file, input, output)) return nullptr;
  return std::make_unique<OwnerLink>(std::move(files), std::move(halves));
}

OwnerLink::OwnerLink(FileChannel files, Mapping halves)
    : files_(std::move(files)),
      halves_(std::move(halves)),
      ring_(half_in(halves_, 0), half_in(halves_, 1)) {}

bool OwnerLink::send(double now) {
  const std::uint64_t before = ring_.written();
  while (has_unsent() && ring_.has_room()) writer_.consume(ring_.write(writer_.pending()));
  if (ring_.written() != before) stalls_at_ = unset;
  const bool is_unwatched = has_unsent() || ring_.their_sleep_state() != SleepState::awake;
  if (ring_.written() != before && is_unwatched) return ring_.must_wake_to_read(ring_.written());
  if (now < expected_at_) return false;
  expected_at_ = now + patience_ms;
  return ring_.must_wake_to_read(std::exchange(expected_, ring_.written()));
}

Result<bool> OwnerLink::receive(std::vector<Message>& messages) {
  const std::size_t count = ring_.read(reader_.room());
  reader_.add(count);
  received_ += count;
  auto next = reader_.next();
  for (; next && *next; next = reader_.next()) {
    const Result<bool> is_for_the_pool = lender_.receive(**next, writer_);
    if (!is_for_the_pool) return is_for_the_pool;
    if (*is_for_the_pool) messages.push_back(std::move(**next));
  }
  if (!next) return failure("it wrote " + next.error().message);
  if (is_damaged()) return failure("it wrote over the memory that it shares with its owner");
  return count != 0;
}

double OwnerLink::stalls_at() {
  if (ring_.has_been_read_to(ring_.written())) stalls_at_ = forever.count();
  if (stalls_at_ == unset) stalls_at_ = steady_milliseconds() + stall_ms;
  return stalls_at_;
}

bool OwnerLink::has_stalled(double now) {
  if (stalls_at_ == unset || now < stalls_at_ || now < stalls_at()) return false;
  stalls_at_ = forever.count();
  return !has_unsent();
}

bool OwnerLink::fall_asleep() {
  ring_.set_sleep_state(has_unsent() ? SleepState::asleep_until_room : SleepState::asleep);
  return ring_.must_wake_to_read(ring_.written());
}

}  // namespace offstage::detail::memory
