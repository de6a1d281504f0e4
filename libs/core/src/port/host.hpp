#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>

#include "environment.hpp"
#include "offstage/job.hpp"
#include "offstage/message.hpp"
#include "offstage/port.hpp"
#include "task/catalog.hpp"
#include "wire/envelope.hpp"
#include "wire/shared_cache.hpp"

namespace offstage::detail {

/// The worker's end of every port that encodes. One thread calls `receive` and one calls `step`;
/// if they differ, a task that merely polls sees a cancel.
class Host {
 public:
  /// Both threads may call it, and it may block.
  using Send = std::function<void(Message)>;

  /// Sends `ready`.
  Host(Registry registry, Environment environment, Send send_message);
  ~Host();

  /// Checks and decodes a message, and runs nothing.
  void receive(Message message);
  /// Runs the oldest job: all of a plain task, or one step.
  Polled step();

 private:
  class HostedJob;

  void accept(const envelope::Request& request, std::span<Attachment> attachments);
  void cancel(JobId id);
  void reply(HostedJob& job);
  void fail(JobId id, std::string_view task, Error error);
  void send(const envelope::Any& envelope, std::vector<Attachment> attachments = {});

  const Environment environment_;
  const Send send_;

  // For the receiving thread.
  Catalog catalog_;
  SharedCache shared_;

  // For the stepping thread.
  Scratch scratch_;

  std::mutex mutex_;
  /// Oldest first. Only the first can have begun.
  std::deque<std::unique_ptr<HostedJob>> jobs_;
};

}  // namespace offstage::detail
