#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "offstage/render/detail/loop.hpp"
#include "offstage/render/detail/protocol.hpp"
#include "offstage/render/sdl_window.hpp"
#include "render/script.hpp"

namespace offstage::cli::script {

/// What a step throws when it does not hold.
using Broken = std::runtime_error;

/// A fresh worker and its client, which keeps track of arrays and commits their moves. Both run on
/// the calling thread, so the worker does nothing between calls.
class Session {
 public:
  /// Counts up from 0.
  using RequestId = std::size_t;

  struct Reply {
    Json message;
    /// How many came before it.
    std::size_t place = 0;
  };

  struct Array {
    std::span<std::byte> bytes;
    std::uint32_t stride = 0;
    std::string format;
  };

  /// Blocks until `init` has succeeded, or throws. The window may be null, and must outlive this.
  Session(const Script& script, render::SdlWindow* window);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  RequestId send(const Request& request);
  /// Null if it has none yet.
  const Reply* reply_to(RequestId request) const;
  /// Also waits for the commit that the reply asks for, unless its move is held.
  const Reply& await(RequestId request);
  /// Gives the result of a request that must succeed.
  Json call(Json message);
  void commit_held();

  /// By its latest descriptor.
  const Array& array(const std::string& name) const;

  bool is_ticking() const;
  /// Asks for a frame, and waits for three ticks. True if any of them drew.
  bool run_frames();
  render::Picture picture();
  /// Asks for frames until the profiler, which must be on, has sent its `stats`.
  Json next_profile();

  void run_for(Milliseconds time);
  /// One turn of the worker. False once the window has been closed.
  bool run_while_open();

 private:
  struct Sent {
    std::string type;
    /// Of the array, if it names one.
    std::string name;
    bool hold = false;
    std::optional<Reply> reply{};
    /// The `commit-rows` that was sent for its reply.
    std::optional<RequestId> commit{};
  };

  /// The old blocks of arrays that have moved, by name. They are empty for new arrays.
  using Moves = std::map<std::string, std::span<const std::byte>>;

  RequestId post(Json message, render::detail::Attachments attachments = {}, bool hold = false);
  void take_arrivals();
  void take(Json message);
  void follow_rows(RequestId request, const Json& result);
  RequestId commit();
  /// Gives the time until the next is due.
  Milliseconds step();
  /// Throws if the device is lost meanwhile, since what shaders had written is then gone.
  void run_until(const std::function<bool()>& done);

  render::SdlWindow* window_;
  bool closed_ = false;
  /// Why the device was lost, until a step has failed for it.
  std::optional<std::string> loss_;
  std::size_t losses_asked_for_ = 0;
  /// They are taken once the worker has returned, since taking one may send it a commit.
  std::deque<Json> arrivals_;
  std::deque<Sent> sent_;
  std::size_t replies_ = 0;
  std::map<std::string, Array> arrays_;
  Moves moves_;
  /// The request whose move waits for a `commit` step.
  std::optional<RequestId> holder_;
  std::optional<Json> profile_;

  Inbox inbox_;
  render::detail::Loop loop_;
  render::detail::Protocol protocol_;
};

}  // namespace offstage::cli::script
