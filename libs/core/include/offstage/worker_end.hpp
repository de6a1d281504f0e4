#pragma once

/// @file
/// Experimental: this may change in the next release.

#include <functional>
#include <memory>
#include <string>

#include "offstage/clock.hpp"
#include "offstage/log.hpp"
#include "offstage/message.hpp"
#include "offstage/registry.hpp"

namespace offstage {

/// The far end of a Port of your own: it takes the pool's messages, runs their tasks and replies.
///
///     WorkerEnd end(registry<Blur>(), [&](Message message) { link.write(message); });
///     std::jthread reader([&] {
///       while (auto message = link.read()) end.receive(std::move(*message));
///       end.close();
///     });
///     end.run();
///
/// The thread that makes it runs the tasks, and destroys it. If another calls `receive`, a task
/// that merely polls sees a cancel.
class WorkerEnd {
 public:
  /// Both threads may call it, at the same time. It may block.
  using Send = std::function<void(Message)>;

  /// Builds the registry's service, if it has one, and tells the pool that this worker is ready. If
  /// the service throws, it tells the pool why, and the exception passes on.
  WorkerEnd(const Registry& registry, const Send& send, Log log = log_warnings);
  WorkerEnd(const WorkerEnd&) = delete;
  WorkerEnd& operator=(const WorkerEnd&) = delete;
  ~WorkerEnd();

  /// Takes the pool's next message. It runs none of the user's code.
  void receive(Message message);
  /// No more messages will come. Any thread may call it.
  void close();

  /// Blocks, running jobs, until `close` has been called and those in hand are done.
  void run();
  /// The same, for a port that can look for messages with no system call. `look` is called between
  /// jobs, and with `is_idle` before this thread sleeps, when it may spin briefly. It may
  /// `receive`, though never at the same time as another thread.
  void run(const std::function<void(bool is_idle)>& look);
  /// In place of `run`, for a port with one thread. It runs one job or one step, and returns how
  /// soon to call it again if no message comes first: perhaps 0, or `forever`.
  Milliseconds step();

  /// To send in place of making one, when the machine is short of threads, descriptors or memory.
  /// The pool keeps trying to start the worker.
  static Message shortage(std::string reason);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace offstage
