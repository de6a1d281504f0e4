#include "memory/worker_link.hpp"

#include <chrono>
#include <thread>

namespace offstage::detail::memory {
namespace {

/// Each look takes a cache line from the owner, which is too dear after every tiny job.
constexpr double look_every_ms = 0.01;

}  // namespace

std::unique_ptr<WorkerLink> WorkerLink::accept(const Stream& input, const Stream& output,
                                               std::function<void()> wake_owner) {
  Stream file;
  FileChannel files = FileChannel::accept(input, output, file);
  if (!files) return nullptr;
  Halves halves{{file, sizeof(RingHalf), Mapping::Use::read},
                {file, sizeof(RingHalf), Mapping::Use::write, sizeof(RingHalf)}};
  if (!halves.owners || !halves.ours) return nullptr;
  return std::make_unique<WorkerLink>(std::move(files), std::move(halves), std::move(wake_owner));
}

WorkerLink::WorkerLink(FileChannel files, Halves halves, std::function<void()> wake_owner)
    : files_(std::move(files)),
      halves_(std::move(halves)),
      wake_owner_(std::move(wake_owner)),
      ring_(*reinterpret_cast<RingHalf*>(halves_.ours.bytes().data()),
            *reinterpret_cast<const RingHalf*>(halves_.owners.bytes().data())) {}

void WorkerLink::send(Message message) {
  const std::scoped_lock lock(send_mutex_);
  borrower_.send(std::move(message), writer_);
  flush();
}

void WorkerLink::flush() {
  while (!writer_.empty()) {
    // The owner's thread is at work on a full ring, and has no way to wake this one.
    if (!ring_.has_room() && !Spinner().until([this] { return ring_.has_room(); })) {
      wake_owner_();  // It fails if the owner has gone.
      std::this_thread::sleep_for(std::chrono::microseconds(100));
      continue;
    }
    writer_.consume(ring_.write(writer_.pending()));
    if (ring_.their_sleep_state() != SleepState::awake && ring_.must_wake_to_read(ring_.written()))
      wake_owner_();
  }
}

Result<void> WorkerLink::fetch(const Receive& receive) {
  const std::scoped_lock lock(fetch_mutex_);
  is_fetching_.store(true, std::memory_order_relaxed);
  while (true) {
    const std::size_t count = ring_.read(reader_.room());
    if (ring_.their_sleep_state() == SleepState::asleep_until_room) wake_owner_();
    if (count == 0) break;
    reader_.add(count);
    auto next = reader_.next();
    for (; next && *next; next = reader_.next()) {
      const Result<bool> is_for_the_host = borrower_.receive(**next);
      if (!is_for_the_host) return Unexpected(is_for_the_host.error());
      if (!*is_for_the_host) continue;
      receive(std::move(**next));
      passed_on_.store(passed_on_.load() + 1, std::memory_order_release);
    }
    if (!next) return Unexpected(next.error());
  }
  is_fetching_.store(false, std::memory_order_release);
  if (ring_.is_damaged()) return failure("damaged messages");
  return {};
}

Result<void> WorkerLink::look(bool is_idle, const Receive& receive) {
  if (std::exchange(is_asleep_, false)) {
    ring_.set_sleep_state(SleepState::awake);
    spinner_.woke();
  }
  if (borrower_.has_drops()) {
    const std::scoped_lock lock(send_mutex_);
    borrower_.send_drops(writer_);
    flush();
  }
  Result<void> fetched;
  if (is_idle) {
    fetched = await_message(receive);
  } else if (const double now = steady_milliseconds(); now >= next_look_at_) {
    next_look_at_ = now + look_every_ms;
    // It waits for the reader, which may have passed on a request and not yet its recall.
    if (ring_.has_news() || is_fetching_.load()) fetched = fetch(receive);
  }
  passed_on_before_ = passed_on_.load();
  return fetched;
}

Result<void> WorkerLink::await_message(const Receive& receive) {
  const auto has_message = [this] { return passed_on_.load() != passed_on_before_; };
  while (!is_asleep_ && !has_message()) {
    is_asleep_ = !spinner_.until([&] { return ring_.has_news() || has_message(); });
    if (is_asleep_) ring_.set_sleep_state(SleepState::asleep);
    if (!ring_.has_news()) continue;
    if (Result<void> fetched = fetch(receive); !fetched) return fetched;
  }
  return {};
}

}  // namespace offstage::detail::memory
