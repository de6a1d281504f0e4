#include "offstage/coroutine.hpp"

#include <cstring>

#include "job/job_home.hpp"
#include "job/settle.hpp"

namespace offstage::detail {

JobHandle share_handle(JobRecord& job) { return share(job); }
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

void await_part(JobRecord& coroutine, JobRecord& part) {
  // If the part's scope has gone, this destroys the coroutine. In its first wait, g++ 15.2 still
  // writes to the frame on the way back to the caller, so the memory is kept for a while.
  InboxCore& inbox = inbox_of(coroutine);
  const Retained alive(inbox);
  ++inbox.running_awaits;
  follow(coroutine, share(part));
  --inbox.running_awaits;
}

}  // namespace offstage::detail
