#include "offstage/coroutine.hpp"

#include <cstring>

#include "job/job_home.hpp"
#include "job/settle.hpp"

namespace offstage::detail {

void drop_callbacks(JobRecord& job) { silence(job); }

// A frame is followed by the address of its inbox, since `operator delete` is not told it.
struct FrameEnd {
  InboxCore* inbox;
};

void* allocate_frame(InboxCore& inbox, std::size_t bytes) {
  inbox.expect_owner();
  if (inbox.running_awaits == 0) {
    for (const auto& [frame, length] : std::exchange(inbox.spent_frames, {})) {
      inbox.free_block(frame, length);
    }
  }
  auto* const frame = static_cast<std::byte*>(inbox.allocate_block(bytes + sizeof(FrameEnd)));
  const FrameEnd end{&inbox};
  std::memcpy(frame + bytes, &end, sizeof(end));
  inbox.retain();
  return frame;
}

void free_frame(void* frame, std::size_t bytes) noexcept {
  FrameEnd end{};
  std::memcpy(&end, static_cast<std::byte*>(frame) + bytes, sizeof(end));
  if (end.inbox->running_awaits == 0) {
    end.inbox->free_block(frame, bytes + sizeof(end));
  } else {
    end.inbox->spent_frames.emplace_back(frame, bytes + sizeof(end));
  }
  end.inbox->release();
}

/// For what may destroy a coroutine while it suspends. In its first wait, g++ 15.2 still writes to
/// the frame on the way back to the caller, so the memory is kept for a while.
template <class F>
static void while_suspending(JobRecord& coroutine, F act) {
  InboxCore& inbox = inbox_of(coroutine);
  const Retained alive(inbox);
  ++inbox.running_awaits;
  act();
  --inbox.running_awaits;
}

void await_part(JobRecord& coroutine, JobRecord& part) {
  while_suspending(coroutine, [&] { follow(coroutine, share(part)); });
}

void fail_coroutine(JobRecord& coroutine, Error error) {
  while_suspending(coroutine, [&] { fail_relay(coroutine, std::move(error)); });
}

}  // namespace offstage::detail
